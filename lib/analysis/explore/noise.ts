/** Whether two configurations differ by more than their repeats would. These are rules of thumb, and no test. */
import type { Measure } from "@/lib/domain/studies/study";
import { median } from "@/lib/util/statistics";

/** Fewer repeats than this say little of the noise, so a gap must also be larger than two runs often differ by. */
const FEW_REPEATS = 3;
const USUAL_NOISE = { throughput: 0.03, latency: 0.05 };

export interface Reading extends Measure {
  repeats: number;
}

export const usualNoise = (isLatency: boolean): number => USUAL_NOISE[isLatency ? "latency" : "throughput"];

/** The share by which single runs must differ: the usual, or more where the repeats that there are range wider. */
export function noiseAmong(readings: Reading[], isLatency: boolean): number {
  const ranges = readings.flatMap(({ repeats, least, most, median: middle }) =>
    repeats > 1 && middle !== 0 ? (most - least) / Math.abs(middle) : [],
  );
  return Math.max(usualNoise(isLatency), ranges.length > 0 ? median(ranges) : 0);
}

export function areApart(a: Reading, b: Reading, noise: number): boolean {
  const gap = Math.abs(a.median - b.median);
  const overlaps = a.least <= b.most && b.least <= a.most;
  if (overlaps || gap <= (a.most - a.least + b.most - b.least) / 2) return false;
  if (a.stderr && b.stderr) return gap > 1.96 * Math.hypot(a.stderr, b.stderr);
  const share = Math.min(a.repeats, b.repeats) >= FEW_REPEATS ? 0.01 : noise;
  return gap > share * Math.max(Math.abs(a.median), Math.abs(b.median));
}
