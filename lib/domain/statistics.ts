import type { Metrics } from "./metrics";

/** Linear interpolation at rank (n − 1)·q, as AIPerf and NumPy do. */
export function percentileOfSorted(sorted: ArrayLike<number>, fraction: number): number {
  const rank = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(rank)] ?? Number.NaN;
  const above = sorted[Math.ceil(rank)] ?? Number.NaN;
  return below + (above - below) * (rank - Math.floor(rank));
}

export function sortedFinite(values: number[]): Float64Array {
  return Float64Array.from(values.filter(Number.isFinite)).sort();
}

/** NaN for no values. */
export function median(values: number[]): number {
  return percentileOfSorted(sortedFinite(values), 0.5);
}

export const PERCENTILES = [1, 5, 10, 25, 50, 75, 90, 95, 99];

/** A family's statistics under their metric keys. The deviation divides by n, as AIPerf's does. */
export function describeDistribution(family: string, values: number[]): Metrics {
  const sorted = sortedFinite(values);
  if (sorted.length === 0) return {};
  const mean = sorted.reduce((sum, value) => sum + value, 0) / sorted.length;
  const variance = sorted.reduce((sum, value) => sum + (value - mean) ** 2, 0) / sorted.length;
  return {
    [`${family}.mean`]: mean,
    [`${family}.std`]: Math.sqrt(variance),
    [`${family}.min`]: percentileOfSorted(sorted, 0),
    [`${family}.max`]: percentileOfSorted(sorted, 1),
    ...Object.fromEntries(PERCENTILES.map((p) => [`${family}.p${p}`, percentileOfSorted(sorted, p / 100)])),
  };
}
