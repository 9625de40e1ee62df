import { sum } from "es-toolkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Recording } from "@/lib/domain/server-metrics/recording";
import { describeDistribution } from "@/lib/util/statistics";
import { pooled } from "./pool";
import { ALL_TIME, totalsIn } from "./window";

const SEEDED = { seed: 17, numRuns: 60 };

function recorded(type: "gauge" | "counter", values: number[], times = values.map((_, at) => at * 333)) {
  const name = type === "gauge" ? "vllm:num_requests_waiting" : "vllm:num_preemptions";
  const recording = new Recording({ name, type, endpoint: "", labels: {} }, "time");
  for (const [at, value] of values.entries()) recording.add(times[at], [value]);
  return recording.toSeries();
}

test("evenly spaced samples have NumPy's statistics", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(500), { minLength: 1, maxLength: 300 }), (values) => {
      const { stats } = totalsIn(recorded("gauge", values), ALL_TIME);
      for (const [key, value] of Object.entries(describeDistribution("x", values)))
        if (key !== "x.std") expect(stats[key.slice(2)], key).toBeCloseTo(value, 6);
    }),
    SEEDED,
  );
});

test("a value that is written only when it changes counts for as long as it held", () => {
  const { stats } = totalsIn(recorded("gauge", [0, 8, 0], [0, 1000, 9000]), ALL_TIME);
  expect([stats.mean, stats.p50]).toEqual([6.4, 8]);
});

test("a day of scrapes takes a bounded number of points, and keeps its mean, peak and total", () => {
  const values = Array.from({ length: 260_000 }, (_, at) => (at === 777 ? 5000 : (at * 7919) % 101));
  const [levels, counts] = [
    recorded("gauge", values),
    recorded(
      "counter",
      values.map((_, at) => at * 3),
    ),
  ];
  expect(Math.max(levels.levels.length, counts.increases.length)).toBeLessThanOrEqual(2049);
  const { stats } = totalsIn(levels, ALL_TIME);
  expect([stats.mean, stats.max]).toEqual([expect.closeTo(sum(values) / values.length, 6), 5000]);
  expect(Math.abs(stats.p50 - 50)).toBeLessThan(3);
  expect(totalsIn(counts, ALL_TIME).total).toBe(259_999 * 3);
});

const BOUNDS = [0.3, 1, 5, 30, Number.POSITIVE_INFINITY];
const histogramOf = (values: number[]) => ({
  total: sum(values),
  count: values.length,
  buckets: BOUNDS.map((bound): [number, number] => [bound, values.filter((value) => value <= bound).length]),
});

test("pooled histograms have the exact mean, and percentiles in the right bucket", () => {
  const seconds = fc.array(
    fc.integer({ min: 1, max: 60_000 }).map((ms) => (ms / 1000) ** 2 / 60),
    { minLength: 1, maxLength: 60 },
  );
  fc.assert(
    fc.property(fc.array(seconds, { minLength: 1, maxLength: 4 }), (workers) => {
      const [stats, all] = [pooled(workers.map(histogramOf)), workers.flat().sort((a, b) => a - b)];
      expect(stats.mean).toBeCloseTo(sum(all) / all.length, 9);
      for (const p of [10, 50, 90, 99]) {
        const bucket = BOUNDS.findIndex((bound) => all[Math.ceil((all.length * p) / 100) - 1] <= bound);
        expect(stats[`p${p}`]).toBeGreaterThanOrEqual((BOUNDS[bucket - 1] ?? 0) - 1e-6);
        expect(stats[`p${p}`]).toBeLessThanOrEqual(BOUNDS[bucket] + 1e-6);
      }
    }),
    SEEDED,
  );
});

test("times far below the first bound are not put in the middle of its bucket", () => {
  expect(pooled([histogramOf([0.001, 0.002, 0.003])]).p50).toBeCloseTo(0.002, 6);
});

test("one histogram keeps AIPerf's own estimates", () => {
  const stats = { p1: 1, p5: 2, p10: 2, p25: 4, p50: 5, p75: 6, p90: 7, p95: 8, p99: 20 };
  expect(pooled([{ stats, count: 7, total: 42 }])).toEqual({ ...stats, mean: 6 });
});
