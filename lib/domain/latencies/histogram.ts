/**
 * Histograms whose edges are powers of two, cut finer by halving, as OpenTelemetry's are. Those of any two runs then
 * join into the same bins with no count estimated.
 */
import type { Histogram } from "./latencies";

const [FINEST, MOST_STORED] = [2 ** 10, 128];

const binOf = (value: number, perDoubling: number): number => Math.floor(Math.log2(value) * perDoubling);

export const edgeOf = ({ first, perDoubling }: Histogram, bin: number): number => 2 ** ((first + bin) / perDoubling);

/** A latency of zero has no logarithm, and is counted with the least that has. */
export function histogramOf(sorted: Float64Array): Histogram {
  const least = sorted.find((value) => value > 0) ?? 1;
  const most = Math.max(least, sorted.at(-1) ?? least);
  let perDoubling = FINEST;
  while (binOf(most, perDoubling) - binOf(least, perDoubling) >= MOST_STORED) perDoubling /= 2;
  const first = binOf(least, perDoubling);
  const counts = Array.from({ length: binOf(most, perDoubling) - first + 1 }, () => 0);
  for (const value of sorted) {
    const bin = binOf(Math.max(least, value), perDoubling) - first;
    counts[bin] = (counts[bin] ?? 0) + 1;
  }
  return { perDoubling, first, counts };
}

/** The same histograms on one set of bins, of which there are `mostBins` at most. */
export function onSharedBins(histograms: Histogram[], mostBins: number): Histogram[] {
  for (let perDoubling = Math.min(...histograms.map((each) => each.perDoubling)); ; perDoubling /= 2) {
    const joined = (own: Histogram, bin: number): number =>
      Math.floor(((own.first + bin) * perDoubling) / own.perDoubling);
    const first = Math.min(...histograms.map((own) => joined(own, 0)));
    const length = Math.max(...histograms.map((own) => joined(own, own.counts.length - 1))) - first + 1;
    // An edge always falls at 1 ms, so two bins may be the fewest.
    if (length > Math.max(2, mostBins)) continue;
    return histograms.map((own) => {
      const counts = Array.from({ length }, () => 0);
      own.counts.forEach((count, bin) => {
        const at = joined(own, bin) - first;
        counts[at] = (counts[at] ?? 0) + count;
      });
      return { perDoubling, first, counts };
    });
  }
}
