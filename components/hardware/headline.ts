import { maxBy } from "es-toolkit";
import type { AtTarget, Frontier } from "@/lib/domain/hardware/frontier";
import { ratioBetween } from "@/lib/domain/hardware/ratio";
import { DASH, formatNumber } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

export const formatRatio = (ratio: number | null): string => (ratio === null ? DASH : `${formatNumber(ratio)}×`);

type Row = Pick<AtTarget, "hardware" | "value" | "reach"> & { best: { y: number } | null };

const named = (rows: Row[]): string => listInWords(rows.map(({ hardware }) => hardware));

/** The one that beats every other. Pairs are judged in two ways, so there may be none, and then the best run leads. */
function leaderOf(rows: Row[]): Row | undefined {
  const beatsAll = (row: Row): boolean => rows.every((other) => (ratioBetween(row, other)?.ratio ?? 0) >= 1);
  return rows.find(beatsAll) ?? maxBy(rows, ({ best }) => best?.y ?? 0);
}

function basisOf(interpolated: Row[], others: Row[]): string {
  if (interpolated.length === 0) return "By the best measured run of each.";
  if (interpolated.length === others.length) return "Interpolated between the two nearest runs of each.";
  const measured = others.filter((row) => !interpolated.includes(row));
  return `The ratio with ${named(interpolated)} is interpolated, and that with ${named(measured)} is of the best measured runs.`;
}

function gapsIn(rows: Row[]): string[] {
  return rows
    .filter(({ reach }) => reach === "gap")
    .map(
      ({ hardware, value, best }) =>
        `${hardware} was not measured at the target: its best run that meets it gave ${formatNumber(best?.y)} tokens/s per GPU, and interpolation says ${formatNumber(value)}.`,
    );
}

/** The leader against each of the others, or each against the one that the reader chose. */
export function hardwareHeadline(
  { at, relativeTo }: { at: Row[] } & Pick<Frontier, "relativeTo">,
  target: string | null,
  chosen: boolean,
): { answer: string; detail?: string } {
  const meeting = at.filter(({ best }) => best?.y);
  const leader = leaderOf(meeting);
  if (!leader) return { answer: at.length > 0 ? "No run meets this target" : "Nothing to compare" };

  const base = chosen ? meeting.find(({ hardware }) => hardware === relativeTo) : undefined;
  const others = meeting.filter((row) => row !== (base ?? leader));
  const pairs = others.map((row) => (base ? ratioBetween(row, base) : ratioBetween(leader, row)));
  const ratios = others.map(({ hardware }, index) => {
    const ratio = formatRatio(pairs[index]?.ratio ?? null);
    return base
      ? `${hardware} ${index === 0 ? "gives " : ""}${ratio}`
      : `${ratio} ${index === 0 ? "the output per GPU" : "that"} of ${hardware}`;
  });
  const said =
    others.length === 0
      ? `${leader.hardware} gives ${formatNumber(leader.best?.y)} output tokens/s per GPU`
      : base
        ? `${listInWords(ratios)} the output per GPU of ${base.hardware}`
        : `${leader.hardware} gives ${listInWords(ratios)}`;
  const interpolated = others.filter((_, index) => pairs[index]?.interpolated);
  const short = at.filter((row) => !meeting.includes(row));
  return {
    answer: `${target ? `At ${target}` : "At their best"}, ${said}`,
    detail: [
      others.length === 0 ? "By its best measured run." : basisOf(interpolated, others),
      ...gapsIn(meeting),
      ...(short.length > 0 ? [`No run on ${named(short)} meets the target.`] : []),
    ].join(" "),
  };
}
