/** Series of many values, such as a timeline's or a distribution's, as `LineChart` draws and reads them. */
import type { Scale } from "./scales";

export type TooltipRow = [name: string, value: string, color?: string];

export interface Reading {
  title: string;
  rows: TooltipRow[];
  /** Where a click leads. */
  href?: string;
}

export interface Track {
  label: string;
  color: string;
  dash?: string;
  /** A line by default. An area is filled down to zero, so a later one covers an earlier. */
  shape?: "dots" | "steps" | "area";
  /** An SVG path to draw at each point. */
  marker?: string;
  /** In the order of x. A null is a gap. */
  points: [x: number, y: number | null][];
  /** For steps and areas: how far to either side of its x a point holds. */
  reach?: number;
  /** What the tooltip says of a point, if that is not its y. */
  values?: (number | null)[];
  /** Left out of the tooltip and the export. */
  silent?: boolean;
  /** Makes each point something to point at by itself. */
  readingOf?(at: number): Reading | undefined;
}

export interface LineAxis {
  log?: boolean;
  /** `room` is about how many ticks fit. */
  scale(values: number[], room: number): Scale;
  /** A value in a tooltip. */
  format(value: number): string;
  title?: string;
}

export type Place = (value: number) => number;

export function placing({ domain }: Scale, log: boolean | undefined, start: number, end: number): Place {
  const along = (value: number): number => (log ? Math.log(Math.max(value, domain[0])) : value);
  const [from, to] = [along(domain[0]), along(domain[1])];
  return (value) => Math.round(10 * (start + ((along(value) - from) / (to - from)) * (end - start))) / 10;
}

/** A value between two gaps is a line of no length, which round caps show as a dot. */
export function pathOf({ points, shape, reach = 0 }: Track, left: Place, top: Place): string {
  return points
    .map(([x, y], at) => {
      if (y === null) return "";
      const joins = shape !== "dots" && typeof points[at - 1]?.[1] === "number";
      if (shape !== "area" && shape !== "steps") return `${joins ? "L" : "M"}${left(x)} ${top(y)}${joins ? "" : "h0"}`;
      const step = `${left(x - reach)} ${top(y)}H${left(x + reach)}`;
      if (shape === "steps") return `${joins ? "L" : "M"}${step}`;
      const ends = typeof points[at + 1]?.[1] !== "number";
      return `${joins ? "" : `M${left(x - reach)} ${top(0)}`}L${step}${ends ? `V${top(0)}z` : ""}`;
    })
    .join("");
}

/** Each track's value at `x`. One that has none there is left out. */
export function valuesAt(tracks: Track[], x: number): { track: Track; y: number; value: number }[] {
  return tracks.flatMap((track) => {
    const at = track.silent ? -1 : track.points.findIndex(([own]) => Math.abs(own - x) <= (track.reach ?? 0));
    const y = track.points[at]?.[1] ?? null;
    return y === null ? [] : [{ track, y, value: track.values?.[at] ?? y }];
  });
}
