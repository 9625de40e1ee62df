/** Linear interpolation at rank (n − 1)·q, as AIPerf and NumPy do. */
export function percentileOfSorted(sorted: ArrayLike<number>, fraction: number): number {
  const rank = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(rank)] ?? Number.NaN;
  const above = sorted[Math.ceil(rank)] ?? Number.NaN;
  return below + (above - below) * (rank - Math.floor(rank));
}

export function sortedFinite(values: number[]): Float64Array {
  const finite = new Float64Array(values.length);
  let count = 0;
  for (const value of values) if (Number.isFinite(value)) finite[count++] = value;
  return (count === values.length ? finite : finite.subarray(0, count)).sort();
}

const FEW = 64;
const few = new Float64Array(FEW);

/** NaN for no values. */
export function median(values: number[]): number {
  if (values.length > FEW) return percentileOfSorted(sortedFinite(values), 0.5);
  // The detector takes millions of medians of a few values, where making an array costs more than sorting it.
  let count = 0;
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    let at = count++;
    for (; at > 0 && (few[at - 1] as number) > value; at--) few[at] = few[at - 1] as number;
    few[at] = value;
  }
  if (count === 0) return Number.NaN;
  const [below, above] = [few[(count - 1) >> 1] as number, few[count >> 1] as number];
  return below + (above - below) / 2;
}

export const PERCENTILES = [1, 5, 10, 25, 50, 75, 90, 95, 99];

/** A family's statistics under their metric keys. The deviation divides by n, as AIPerf's does. */
export function describeDistribution(family: string, values: number[]): Record<string, number> {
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
