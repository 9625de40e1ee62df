import type { Limit } from "@/lib/domain/gates/metric-limits";
import type { Better } from "@/lib/domain/runs/metrics";
import type { RunRow } from "@/lib/domain/runs/run";
import { DASH, formatAgainst, formatDate, formatLimit, formatMeasure } from "@/lib/util/display";

/** The run behind a point. An export has a column for each of these, so that no bad run passes for a good one. */
export type PointRun = Pick<RunRow, "id"> &
  Partial<
    Pick<RunRow, "startedAt" | "verdict" | "cutDown" | "excluded" | "experiment" | "study" | "branch" | "loadTool">
  >;

export interface PlotPoint {
  x: number;
  /** Null is a gap in the line. */
  y: number | null;
  /** Where a click leads. */
  href?: string;
  id?: string;
  run?: PointRun;
  /** The tooltip's lines. */
  rows: [string, string][];
  /** `bad` is ringed in red. `aside` is hollow: shown, but not to be relied on. `breach`, past a limit, is both. */
  mark?: "bad" | "aside" | "breach";
  /** Half the length of its error bar. */
  error?: number | null;
  /** The ends of a bar that is not centred on it, such as the least and most of some repeats. */
  range?: [number, number];
  /** The same, across. */
  rangeX?: [number, number];
  /** Printed beside it, where there is room. */
  label?: string;
}

export interface PlotSeries {
  key: string;
  label: string;
  hardware: string | null;
  /** Its place among the colours and markers, where hardware is not what tells the series apart. */
  look?: number;
  /** In place of its look's colour, such as a step of a ramp. */
  color?: string;
  /** Which of its hardware's lines it is, for the dash. Absent for points that are not joined. */
  line?: number;
  /** Background: small, pale and not in the legend. */
  dim?: boolean;
  points: PlotPoint[];
}

export const DASHES = [undefined, "6 3", "1.5 3", "9 3 2 3", "3 3", "12 4", "1.5 6", "6 3 1.5 3 1.5 3"];

export function axisNote(unit: string, better: Better | null): string {
  return [unit, better && `${better} is better`].filter(Boolean).join(" · ");
}

export function barOf({ y, error, range }: PlotPoint): [number, number] | null {
  return range ?? (y !== null && error ? [y - error, y + error] : null);
}

export const isRinged = ({ mark }: Pick<PlotPoint, "mark">): boolean => mark === "bad" || mark === "breach";
export const isHollow = ({ mark }: Pick<PlotPoint, "mark">): boolean => mark === "aside" || mark === "breach";

export function withUnit(value: number | null | undefined, unit: string, limits: Limit[] = []): string {
  if (typeof value !== "number") return DASH;
  return unit === "ms" && limits.length === 0
    ? formatMeasure(value, unit)
    : `${formatAgainst(value, limits)} ${unit}`.trim();
}

export function limitRows(limits: Limit[], unit: string): [string, string][] {
  return limits.map(({ side, limit }) => [
    side === "max" ? "Maximum" : "Minimum",
    `${formatLimit(limit)} ${unit}`.trim(),
  ]);
}

export function provenanceRows({ build, startedAt }: { build: string | null; startedAt: string }): [string, string][] {
  return [
    ["Build", build ?? "none"],
    ["Date", formatDate(startedAt)],
  ];
}
