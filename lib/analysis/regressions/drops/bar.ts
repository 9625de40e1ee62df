/** How large a lasting loss must be before it is believed. */
import { medianShare } from "@/lib/analysis/regressions/detector/margin";
import { stepsOf } from "@/lib/analysis/regressions/detector/noise";
import type { Tolerance } from "@/lib/analysis/regressions/detector/tolerances";
import { median } from "@/lib/util/statistics";

const DEVIATIONS = 1.8;

/** What is added to the square of the deviations, for each factor of e by which the sweep is larger than the series. */
const PART_PENALTY = 4.8;

/** The floor of one case in a large sweep is this much above the sweep's. */
const PART_FLOOR = 0.6;

const NOISE_NIGHTS = 20;
const PRIOR_WORTH_IN_STEPS = 3;

/** A step counts for at most this many usual ones. */
const LARGEST_STEP = 3;

export interface Bar {
  /** A difference of logs. */
  floor: number;
  /** The night-to-night deviation that is assumed until the series shows its own. */
  usualSpread: number;
  deviations: number;
  /** Whether the series is of half of its sweep's cases, or fewer. */
  isPart: boolean;
}

/**
 * A sweep is one chance of a false alarm, and its twenty cases are twenty. So the smaller the share of the sweep that a
 * series holds, the more it must show.
 */
export function barOf(tolerance: Tolerance, cases: number, usualCases: number): Bar {
  const share = Math.min(1, cases / usualCases);
  return {
    floor: Math.max(tolerance.leastLasting, tolerance.usualLasting * (1 + PART_FLOOR * (1 - share) ** 2)),
    usualSpread: tolerance.spread,
    deviations: Math.sqrt(DEVIATIONS ** 2 - PART_PENALTY * Math.log(share)),
    isPart: share <= 0.5,
  };
}

/** It is read from the steps between nights, each capped, so that neither a shift nor a bad night inflates it. */
export function nightlySpread(losses: number[], { usualSpread }: Bar): number {
  const steps = stepsOf(losses.slice(-NOISE_NIGHTS));
  const cap = LARGEST_STEP * Math.max(usualSpread, median(steps) || 0);
  const squares = steps.reduce((sum, step) => sum + Math.min(step, cap) ** 2 / 2, 0);
  return Math.sqrt((squares + PRIOR_WORTH_IN_STEPS * usualSpread ** 2) / (steps.length + PRIOR_WORTH_IN_STEPS));
}

/** The standard error of the median of `after` nights against that of `before` nights. */
export const errorOf = (spread: number, before: number, after: number): number =>
  spread * Math.sqrt(medianShare(before) + medianShare(after));

export function limitOf(spread: number, before: number, after: number, { floor, deviations }: Bar): number {
  return Math.max(floor, deviations * errorOf(spread, before, after));
}
