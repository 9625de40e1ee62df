/** How an explanation's numbers read, in its sentences and in its picture. */
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { formatChange, formatCompact, formatDuration } from "@/lib/util/display";

/** Three digits, so that two times that differ by a few percent never read the same. */
export function timeInWords(ms: number): string {
  if (ms < 999.5) return `${formatCompact(Number(ms.toFixed(2)))} ms`;
  return ms < 600_000 ? `${formatCompact(ms / 1000)} s` : formatDuration(ms / 1000);
}

export const ratioInWords = (ratio: number): string => formatChange(ratio - 1);

/** Whether there is a slowdown to explain. A loss of accuracy has its own evidence, in the samples. */
export function isOfSpeed(regressed: string[] = []): boolean {
  return regressed.length === 0 || regressed.some((key) => key.split(".")[0] !== SCORE_KEY);
}
