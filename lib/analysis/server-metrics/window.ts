/** A series' totals over the part of its course that a load covers. */
import { sumBy } from "es-toolkit";
import {
  type CounterPoint,
  type GaugePoint,
  pointsOf,
  type Series,
  type Stats,
  type Totals,
} from "@/lib/domain/server-metrics/series";
import { mergeIncreases } from "@/lib/domain/server-metrics/track";
import { PERCENTILES } from "@/lib/util/statistics";

/** Epoch milliseconds. */
export interface Span {
  from: number;
  to: number;
}

export const ALL_TIME: Span = { from: Number.NEGATIVE_INFINITY, to: Number.POSITIVE_INFINITY };
/** A counter that goes back more often than restarts explain is several servers' behind one address. */
export const MOST_RESETS = 3;

/** Null where the series have no times. */
export function spanOfSeries(series: Series[]): Span | null {
  const span = { from: ALL_TIME.to, to: ALL_TIME.from };
  for (const points of series.map(pointsOf)) {
    span.from = Math.min(span.from, points[0]?.[0] ?? span.from);
    span.to = Math.max(span.to, points.at(-1)?.[1] ?? span.to);
  }
  return span.from > 1e11 && span.to > span.from ? span : null;
}

export const overlaps = (a: Span, b: Span): boolean => a.from < b.to && b.from < a.to;

/** The mean of the values at ranks `rank` to `rank + 1`, which for equal weights is NumPy's percentile. */
function valueAtRank(sorted: { value: number; weight: number }[], rank: number): number {
  let [below, total] = [0, 0];
  const first = sorted.find(({ weight }) => {
    below += weight;
    return below > rank;
  });
  below = 0;
  for (const { value, weight } of sorted) {
    const share = Math.min(below + weight, rank + 1) - Math.max(below, rank);
    if (share > 0) total += share * (value - (first?.value ?? 0));
    below += weight;
  }
  return (first?.value ?? 0) + total;
}

function gaugeStats(levels: GaugePoint[], window: Span): Stats | undefined {
  const samples = levels.flatMap(([from, to, weight, weightedSum, min, max, value]) => {
    if (from < window.from || from > window.to) return [];
    const kept = to > window.to ? weight * Math.max(1e-6, (window.to - from) / (to - from)) : weight;
    return [{ weight: kept, mean: weightedSum / weight, min, max, value }];
  });
  const weight = sumBy(samples, (each) => each.weight);
  if (!(weight > 0)) return undefined;
  const mean = sumBy(samples, (each) => each.mean * each.weight) / weight;
  const ranked = samples
    .map((each) => ({ value: each.value, weight: (each.weight * samples.length) / weight }))
    .sort((a, b) => a.value - b.value);
  const squares = sumBy(ranked, (each) => each.weight * (each.value - mean) ** 2);
  return {
    mean,
    min: Math.min(...samples.map(({ min }) => min)),
    max: Math.max(...samples.map(({ max }) => max)),
    // AIPerf divides a gauge's by n − 1.
    std: Math.sqrt(squares / Math.max(1, samples.length - 1)),
    ...Object.fromEntries(PERCENTILES.map((p) => [`p${p}`, valueAtRank(ranked, ((samples.length - 1) * p) / 100)])),
    last: samples.at(-1)?.value ?? mean,
  };
}

/** As in AIPerf, a counter rises from the last scrape before the load. */
export function totalsIn(
  { levels, increases = [], bounds = [], resets = 0 }: Series,
  window: Span,
): Totals | undefined {
  if (levels) {
    const stats = gaugeStats(levels, window);
    return stats && { stats };
  }
  const inside = increases.filter(([from, to]) => to >= window.from && (from < window.to || to === window.to));
  if (inside.length === 0 || resets > MOST_RESETS) return undefined;
  const sums: CounterPoint = [0, 0];
  for (const point of inside) mergeIncreases(sums, point);
  const [, , total, count, ...upTo] = sums;
  return { total, count, buckets: bounds.map((bound, at) => [bound, upTo[at] ?? 0]) };
}

/** The series with their totals over a window, less those that have nothing in it. */
export function windowed(series: Series[], window: Span): Series[] {
  return series.flatMap((each) => {
    const totals = totalsIn(each, window);
    return totals ? [{ ...each, totals }] : [];
  });
}
