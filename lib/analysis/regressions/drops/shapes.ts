/** Steps and drifts in a series of losses, one a night, that end with its last night. */
import { LEVEL_RUNS, levelStarts, RUNS_TO_SETTLE } from "@/lib/analysis/regressions/detector/levels";
import { levelGap } from "@/lib/analysis/regressions/detector/noise";
import { median } from "@/lib/util/statistics";
import { type Bar, limitOf, nightlySpread } from "./bar";

/** A step is looked for in this many of the latest nights. */
const LONGEST_STEP = 10;

export const LEAST_NIGHTS_BEFORE = 4;

/** Each further length that is tried is another chance of a false alarm, so beyond three nights the limit is wider. */
const LONGER_WIDENING = 1.1;

/** A night belongs to a step if it has lost this share of it. In one of many cases, a low night by chance must not do. */
const BAD_SHARE = { ofSweep: 0.35, ofPart: 0.6 };

/** A loss that looks like a blip must last this many nights. */
const NIGHTS_IF_LIKE_A_BLIP = 6;

const STRAY_NIGHTS = 6;

/** A drift is sought over 40, 32, 24 and 16 nights. */
const QUARTERS = [10, 8, 6, 4];

/** A drift must lose this many limits, since nightlies also wander by chance. */
const DRIFT_LIMITS = 1.75;

/** Its numbers are indexes of nights. */
export interface Shape {
  kind: "step" | "drift";
  /** The nights that it is held against. */
  before: [from: number, to: number];
  start: number;
  /** From here on it is at its present level. */
  present: number;
  loss: number;
  limit: number;
}

/** The level at which a series ends, and what the median of `nights` more must exceed it by. */
function levelOf(
  losses: number[],
  nights: number,
  bar: Bar,
  earliest: number,
): { from: number; level: number; limit: number } {
  const spread = nightlySpread(losses, bar);
  const shifted = levelStarts(losses, () => levelGap({ spread, floor: bar.floor })).at(-1) ?? 0;
  const from = Math.max(Math.min(shifted, losses.length - LEAST_NIGHTS_BEFORE), losses.length - LEVEL_RUNS, earliest);
  const limit = limitOf(spread, losses.length - from, nights, bar) * (nights > RUNS_TO_SETTLE ? LONGER_WIDENING : 1);
  return { from, level: median(losses.slice(from)), limit };
}

/** For each night, how far it stood out from the nights on both sides of it. */
export function straysIn(losses: number[]): number[] {
  const around = (from: number): number => median(losses.slice(Math.max(0, from), Math.max(0, from + STRAY_NIGHTS)));
  return losses.map((each, at) => each - Math.max(around(at - STRAY_NIGHTS), around(at + 1)));
}

/** `earliest` is the first night that it may be held against. */
export function stepIn(
  losses: number[],
  bar: Bar,
  earliest: number,
  mayBeBlip: (loss: number, nights: number) => boolean,
): Shape | null {
  let best: (Shape & { score: number }) | null = null;
  const lowest = Math.min(...losses.slice(-LONGEST_STEP - LEVEL_RUNS));
  for (let nights = RUNS_TO_SETTLE; nights <= LONGEST_STEP; nights++) {
    const start = losses.length - nights;
    if (start < Math.max(earliest + RUNS_TO_SETTLE, LEAST_NIGHTS_BEFORE)) break;
    const [earlier, after] = [losses.slice(0, start), losses.slice(start)];
    const now = median(after);
    // Nearly every series is ruled out by this, which spares it the search for its level.
    if (now - lowest <= bar.floor || now - median(earlier.slice(-LEAST_NIGHTS_BEFORE)) <= bar.floor / 2) continue;
    const { from, level, limit } = levelOf(earlier, nights, bar, earliest);
    const loss = now - level;
    const isBad = (each: number): boolean => each - level > (bar.isPart ? BAD_SHARE.ofPart : BAD_SHARE.ofSweep) * loss;
    const ends = [...after.slice(0, 2), ...after.slice(-2)];
    if (loss <= limit || !ends.every(isBad) || after.filter(isBad).length < nights - 1) continue;
    // A far worse night just before it is a regression of its own.
    if ((after[0] ?? level) - level > 3 * loss) continue;
    if (nights < NIGHTS_IF_LIKE_A_BLIP && mayBeBlip(loss, nights)) continue;
    const score = after.reduce((sum, each) => sum + Math.min(each - level, loss) - loss / 2, 0) * loss;
    if (!best || score > best.score)
      best = { kind: "step", before: [from, start], start, present: start, loss, limit, score };
  }
  return best;
}

/** A window's four quarters each lose a part. `earliest` is the first night that it may be held against. */
export function driftIn(losses: number[], bar: Bar, earliest: number): Shape | null {
  for (const quarter of QUARTERS) {
    const from = losses.length - 4 * quarter;
    if (from < earliest) continue;
    const levelIn = (at: number): number => median(losses.slice(from + at * quarter, from + (at + 1) * quarter));
    const [first, present] = [levelIn(0), losses.length - RUNS_TO_SETTLE];
    const loss = Math.min(levelIn(3), median(losses.slice(present))) - first;
    if (loss <= bar.floor * DRIFT_LIMITS) continue;
    if ([1, 2, 3].some((at) => levelIn(at) - levelIn(at - 1) < loss / 8)) continue;
    const limit = limitOf(nightlySpread(losses, bar), quarter, quarter, bar);
    if (loss <= limit * DRIFT_LIMITS) continue;
    return { kind: "drift", before: [from, from + quarter], start: from + quarter, present, loss, limit };
  }
  return null;
}

/** The median of the slopes between each two nights, which one bad night does not tilt. */
export function slopeOf(losses: number[]): number {
  return median(losses.flatMap((first, at) => losses.slice(at + 1).map((later, gap) => (later - first) / (gap + 1))));
}
