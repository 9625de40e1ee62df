/** Where the lines of limits go on a chart. */
import { sortBy, uniq } from "es-toolkit";
import { breachesAny, type Limit } from "@/lib/domain/gates/metric-limits";
import { groupBy } from "@/lib/util/collections";

/** The limits that the runs along one line were held to, from left to right. */
export interface LimitTrack {
  /** Told in the label of a limit that other tracks lack. */
  name?: string | null;
  /** `y` is the run's own value. */
  steps: { x: number; y?: number | null; limits: Limit[] }[];
}

export interface LimitLine extends Limit {
  /** In pixels. */
  from: number;
  to: number;
  /** Empty where it is every track's. */
  names: string[];
}

/** The least share of an axis that is left to the runs, so that a distant limit does not flatten them. */
const LEAST_SHARE = 1 / 8;
/** How far a line goes past the run at its end, in pixels. */
const OVERHANG = 14;

/** The limits that an axis over `heights` should reach: those that are near, and any that a run is past. */
export function limitsToReach(tracks: LimitTrack[], heights: number[], logarithmic = false): number[] {
  const [least, most] = [
    heights.reduce((a, b) => Math.min(a, b), Infinity),
    heights.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  const isNear = (limit: number): boolean =>
    logarithmic || least === most || most - least >= LEAST_SHARE * (Math.max(most, limit) - Math.min(least, limit));
  return uniq(
    tracks.flatMap(({ steps }) =>
      steps.flatMap(({ y, limits }) =>
        limits.filter((each) => isNear(each.limit) || breachesAny(y, [each])).map(({ limit }) => limit),
      ),
    ),
  );
}

/**
 * Each run's limit reaches halfway to its neighbours, so that a run is always over or under its own. Those of the
 * outermost runs go on to the chart's edges, and equal limits that touch are one line.
 */
export function limitLines(
  tracks: LimitTrack[],
  place: (x: number) => number,
  left: number,
  right: number,
): LimitLine[] {
  const placed = tracks.map(({ name, steps }) => ({
    name: name ?? "",
    steps: steps.map(({ x, limits }) => ({ at: place(x), limits })),
  }));
  const ends = placed.flatMap(({ steps }) => [steps[0]?.at ?? [], steps.at(-1)?.at ?? []].flat());
  const [first, last] = [Math.min(...ends), Math.max(...ends)];
  const pieces = placed.flatMap(({ name, steps }) =>
    steps.flatMap(({ at, limits }, index) => {
      const [before, after] = [steps[index - 1], steps[index + 1]];
      const from = before ? (before.at + at) / 2 : at - first < OVERHANG ? left : at - OVERHANG;
      const to = after ? (after.at + at) / 2 : last - at < OVERHANG ? right : at + OVERHANG;
      return limits.map(({ side, limit }) => ({ side, limit, from, to, names: [name] }));
    }),
  );
  const everyName = uniq(placed.map(({ name }) => name));
  return [...groupBy(pieces, ({ side, limit }) => `${side} ${limit}`).values()].flatMap((equal) => {
    const lines: LimitLine[] = [];
    for (const piece of sortBy(equal, ["from"])) {
      const line = lines.at(-1);
      if (!line || piece.from > line.to) lines.push(piece);
      else Object.assign(line, { to: Math.max(line.to, piece.to), names: uniq([...line.names, ...piece.names]) });
    }
    return lines.map((line) => (line.names.length === everyName.length ? { ...line, names: [] } : line));
  });
}
