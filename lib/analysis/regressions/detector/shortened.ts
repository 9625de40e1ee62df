import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { isPresent } from "@/lib/util/collections";
import { formatCount, plural } from "@/lib/util/display";
import { median } from "@/lib/util/statistics";
import { measureAlike } from "./headline";

export type Sized = Pick<HistoryRun, "requests" | "score" | "fullSize">;

const requestsOf = ({ requests }: Sized): number | null => requests;
const samplesOf = ({ score }: Sized): number | null => score?.samples ?? null;

function shortfall(
  size: number | null,
  registered: number | null,
  base: Sized[],
  sizeOf: (other: Sized) => number | null,
  unit: string,
): string | null {
  if (size === null) return null;
  if (registered !== null) {
    if (size >= registered / 2) return null;
    return `It ran ${plural(size, unit)}, under half of the ${formatCount(registered)} registered for its test.`;
  }
  // Nearly every run is as large as the ones before it, and then there is nothing to sort.
  if (base.every((other) => size >= (sizeOf(other) ?? 0) / 2)) return null;
  const usual = median(base.map(sizeOf).filter(isPresent));
  if (size >= usual / 2) return null;
  return `It ran ${plural(size, unit)}, under half of the ${formatCount(usual)} of the runs it is compared with.`;
}

function sampleShortfall({ score, fullSize }: Sized, base: Sized[]): string | null {
  if (!score) return null;
  const alike = base.filter((other) => measureAlike(other, { score }, SCORE_KEY));
  // A limit of 1 or more is a count of samples; below that it is a share of the task.
  const samples = score.samples ?? (score.limit !== undefined && score.limit >= 1 ? score.limit : null);
  const reason = shortfall(samples, fullSize.samples, alike, samplesOf, "eval sample");
  if (reason || score.limit === undefined || (fullSize.samples !== null && samples !== null)) return reason;
  if (alike.length === 0 || alike.some((other) => other.score?.limit !== undefined)) return null;
  return `It ran with an lm-eval limit of ${score.limit}, which the runs it is compared with did not have.`;
}

/** Why a run does not stand in for a full one. A registered size decides; without one, `base` does. */
export function whyShortened(run: Sized, base: Sized[]): string | null {
  return shortfall(run.requests, run.fullSize.requests, base, requestsOf, "request") ?? sampleShortfall(run, base);
}
