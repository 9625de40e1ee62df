import { maxBy } from "es-toolkit";
import type { Frontier } from "@/lib/domain/hardware/frontier";
import { DASH, formatNumber } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

export const formatRatio = (ratio: number | null): string => (ratio === null ? DASH : `${formatNumber(ratio)}×`);

/** The answer goes by the frontier at the target where every hardware reaches it, and else by the best measured runs. */
export function isInterpolated(at: Frontier["at"]): boolean {
  return at.every(({ value, best }) => value !== null || best === null) && at.some(({ value }) => value !== null);
}

/** The leader against each of the others, or each against the one that the reader chose. */
export function hardwareHeadline(
  { at, relativeTo }: Pick<Frontier, "at" | "relativeTo">,
  target: string | null,
  chosen: boolean,
): { answer: string; detail?: string } {
  const interpolated = isInterpolated(at);
  const rows = at.map(({ hardware, value, best }) => ({ hardware, value: (interpolated ? value : best?.y) ?? null }));
  const measured = rows.flatMap(({ hardware, value }) => (value ? [{ hardware, value }] : []));
  const leader = maxBy(measured, ({ value }) => value);
  if (!leader) return { answer: at.length > 0 ? "No run meets this target" : "Nothing to compare" };

  const base = chosen ? measured.find(({ hardware }) => hardware === relativeTo) : undefined;
  const others = measured.filter((row) => row !== (base ?? leader));
  const ratios = others.map(({ hardware, value }, index) =>
    base
      ? `${hardware} ${index === 0 ? "gives " : ""}${formatRatio(value / base.value)}`
      : `${formatRatio(leader.value / value)} ${index === 0 ? "the output per GPU" : "that"} of ${hardware}`,
  );
  const said =
    others.length === 0
      ? `${leader.hardware} gives ${formatNumber(leader.value)} output tokens/s per GPU`
      : base
        ? `${listInWords(ratios)} the output per GPU of ${base.hardware}`
        : `${leader.hardware} gives ${listInWords(ratios)}`;
  const short = rows.filter(({ value }) => value === null).map(({ hardware }) => hardware);
  return {
    answer: `${target ? `At ${target}` : "At their best"}, ${said}`,
    detail: [
      interpolated ? "Read off each frontier, between its two nearest runs." : "By the best measured run of each.",
      ...(short.length > 0 ? [`No run on ${listInWords(short)} meets the target.`] : []),
    ].join(" "),
  };
}
