/** Histograms of several workers as one distribution. The mean is exact, and the percentiles are estimates. */
import { clamp, sumBy } from "es-toolkit";
import type { Stats, Totals } from "@/lib/domain/server-metrics/series";
import { PERCENTILES } from "@/lib/util/statistics";

/** Observations spread evenly between two values. */
interface Stretch {
  from: number;
  to: number;
  count: number;
}

function fromEstimates({ stats = {}, count = 0 }: Totals): Stretch[] {
  const knots = PERCENTILES.flatMap((p) => (stats[`p${p}`] === undefined ? [] : [{ p, value: stats[`p${p}`] ?? 0 }]));
  const last = knots.at(-1);
  if (!last || knots.length < PERCENTILES.length) return [];
  return [...knots, { p: 100, value: last.value }].map(({ p, value }, at) => ({
    from: Math.min(value, knots[at - 1]?.value ?? value),
    to: value,
    count: (count * (p - (knots[at - 1]?.p ?? 0))) / 100,
  }));
}

/**
 * Buckets are wide: vLLM's first is 0.3 s, for queue times that are often under a millisecond. So the observations are
 * moved within their buckets until they have the histogram's sum.
 */
function fromBuckets({ buckets = [], total = 0 }: Totals): Stretch[] {
  const all = buckets.map(([to, upTo], at) => ({
    from: buckets[at - 1]?.[0] ?? 0,
    to,
    count: upTo - (buckets[at - 1]?.[1] ?? 0),
  }));
  if (!all.every(({ count }) => count >= 0)) return [];
  const bounded = all.filter(({ to, count }) => Number.isFinite(to) && count > 0);
  const past = all.filter(({ to, count }) => !Number.isFinite(to) && count > 0);
  const width = sumBy(bounded, ({ from, to, count }) => count * (to - from));
  const spare = total - sumBy([...bounded, ...past], ({ from, count }) => count * from);
  const place = clamp(spare / width, 0, past.length > 0 ? 0.5 : 1) || 0;
  const [low, high] = [Math.max(0, 2 * place - 1), Math.min(1, 2 * place)];
  return [
    ...bounded.map(({ from, to, count }) => ({ from: from + low * (to - from), to: from + high * (to - from), count })),
    ...past.map(({ from, count }) => ({ from, to: from + (2 * Math.max(0, spare - place * width)) / count, count })),
  ];
}

function percentileOf(stretches: Stretch[], fraction: number): number {
  const wanted = fraction * sumBy(stretches, ({ count }) => count) * (1 - 1e-12);
  const upTo = (value: number): number =>
    sumBy(stretches, ({ from, to, count }) =>
      value >= to ? count : value <= from ? 0 : (count * (value - from)) / (to - from),
    );
  if (upTo(0) >= wanted) return 0;
  let [low, high] = [0, stretches.reduce((most, { to }) => Math.max(most, to), 0)];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (upTo(middle) >= wanted) high = middle;
    else low = middle;
  }
  return Number(high.toPrecision(9));
}

/** AIPerf's own estimates are preferred: it saw every scrape, and its CSV has nothing else. */
export function pooled(histograms: Totals[]): Stats {
  const observed = histograms.filter(({ count = 0, total = -1 }) => count > 0 && total >= 0);
  if (observed.length === 0) return {};
  const mean = sumBy(observed, ({ total = 0 }) => total) / sumBy(observed, ({ count = 0 }) => count);
  const shapes = observed.map(
    (each) => [fromEstimates(each), fromBuckets(each)].find(({ length }) => length > 0) ?? [],
  );
  if (shapes.some(({ length }) => length === 0)) return { mean };
  const stretches = shapes.flat();
  return { mean, ...Object.fromEntries(PERCENTILES.map((p) => [`p${p}`, percentileOf(stretches, p / 100)])) };
}
