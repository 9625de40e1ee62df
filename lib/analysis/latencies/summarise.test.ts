import { range, sum } from "es-toolkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { RequestMeasures } from "@/lib/domain/ingest/evidence";
import { edgeOf, histogramOf, onSharedBins } from "@/lib/domain/latencies/histogram";
import { rowsOfSample } from "@/lib/domain/latencies/sample-rows";
import { distributionsOf } from "./distributions";
import { summariseLatencies } from "./summarise";

function measures(count: number, own: Partial<Record<keyof RequestMeasures, (at: number) => number>>): RequestMeasures {
  const column = (name: keyof RequestMeasures): number[] => range(count).map((at) => own[name]?.(at) ?? Number.NaN);
  return {
    start: column("start"),
    e2e: column("e2e"),
    ttft: column("ttft"),
    tpot: column("tpot"),
    inputTokens: column("inputTokens"),
    outputTokens: column("outputTokens"),
    line: column("line"),
  };
}

const latencies = fc.array(fc.double({ min: 0.01, max: 1e7, noNaN: true }), {
  minLength: 1,
  maxLength: 900,
  size: "max",
});

test("60,000 requests keep their percentiles, their one spike and a bounded size", () => {
  const e2e = (at: number): number => (at === 31_337 ? 900_000 : 1 + ((at * 7919) % 60_000));
  const many = measures(60_000, {
    start: (at) => 5000 + at * 20,
    e2e,
    ttft: (at) => e2e(at) / 9,
    line: (at) => at + 3,
  });
  const summary = summariseLatencies(many, "records.jsonl", {});
  const percentiles = new Map(summary?.latencies.e2e?.percentiles);
  expect(percentiles.get(50)).toBeCloseTo(30_001, -0.5);
  expect(percentiles.get(99.9)).toBeCloseTo(59_941, -0.5);
  expect([percentiles.get(100), percentiles.has(99.998), percentiles.has(99.999)]).toEqual([900_000, true, false]);
  const rows = summary ? rowsOfSample(summary.sample) : [];
  expect(rows.find((row) => row.e2e === 900_000)).toMatchObject({ position: 31_338, line: 31_340, sentAt: 626.74 });
  expect(rows.length).toBeLessThanOrEqual(650);
  expect(JSON.stringify(summary).length).toBeLessThan(40_000);
});

test("a median is of all the requests of one input length, and failures are left out", () => {
  const inputTokens = (at: number): number => [128, 1024, 8192][at % 3] ?? 0;
  const mixed = measures(3000, { inputTokens, e2e: (at) => (at % 10 === 0 ? Number.NaN : inputTokens(at) / 2) });
  const summary = summariseLatencies(mixed, null, {});
  expect(summary?.requests).toBe(2700);
  expect(summary?.latencies.e2e?.byInput).toEqual([
    [128, 64],
    [1024, 512],
    [8192, 4096],
  ]);
  expect(summary?.latencies.ttft).toBeUndefined();
  expect(summariseLatencies(measures(5, { start: Number }), null, {})).toBeNull();
});

test("a load's rhythm does not fool the sample", () => {
  const waves = measures(8000, { start: Number, e2e: (at) => (at % 16 < 4 ? 900 : 100) });
  const { e2e = [] } = summariseLatencies(waves, null, {})?.sample ?? {};
  const share = e2e.filter((value) => value === 900).length / e2e.length;
  expect(share).toBeGreaterThan(0.22);
  expect(share).toBeLessThan(0.34);
});

test("a TPOT that contradicts the tool's own is not drawn", () => {
  const own = measures(20, { e2e: () => 500, tpot: () => 10 });
  expect(summariseLatencies(own, null, { "tpot.mean": 10.2 })?.latencies.tpot).toBeDefined();
  expect(summariseLatencies(own, null, { "tpot.mean": 30 })?.latencies.tpot).toBeUndefined();
});

test("the ten slowest are always in the sample, and percentiles never fall", () => {
  const holds = (values: number[]): void => {
    const summary = summariseLatencies(measures(values.length, { e2e: (at) => values[at] ?? 0 }), null, {});
    const slowest = (some: (number | null)[]) =>
      some
        .map((value) => Number(value?.toPrecision(6)))
        .sort((a, b) => b - a)
        .slice(0, 10);
    expect(slowest(summary?.sample.e2e ?? [])).toEqual(slowest(values));
    const curve = summary?.latencies.e2e?.percentiles.map(([, value]) => value) ?? [];
    expect(curve).toEqual(curve.toSorted((a, b) => a - b));
  };
  fc.assert(fc.property(latencies, holds), { seed: 16, numRuns: 30 });
});

test("histograms join into shared bins with every request counted between its edges", () => {
  const holds = (runs: number[][]): void => {
    const shared = onSharedBins(
      runs.map((values) => histogramOf(Float64Array.from(values).sort())),
      30,
    );
    for (const [at, own] of shared.entries()) {
      expect(own).toMatchObject({ first: shared[0]?.first, perDoubling: shared[0]?.perDoubling });
      expect(own.counts.length).toBeLessThanOrEqual(30);
      expect(sum(own.counts)).toBe(runs[at]?.length);
      own.counts.forEach((count, bin) => {
        const within = (slack: number) =>
          runs[at]?.filter((value) => value >= edgeOf(own, bin) / slack && value < edgeOf(own, bin + 1) * slack)
            .length ?? 0;
        expect([count >= within(1 - 1e-9), count <= within(1 + 1e-9)]).toEqual([true, true]);
      });
    }
  };
  fc.assert(fc.property(fc.array(latencies, { minLength: 1, maxLength: 3 }), holds), { seed: 16, numRuns: 20 });
});

test("with no records, the reported percentiles are the distribution", () => {
  const metrics = {
    "ttft.p99": 90,
    "ttft.mean": 30,
    "ttft.max": 120,
    "ttft.p99.9": 110,
    "ttft.p50": 25,
    "e2e.mean": 7,
  };
  const percentiles = [
    [50, 25],
    [99, 90],
    [99.9, 110],
    [100, 120],
  ];
  expect(distributionsOf(metrics, null)).toEqual([{ metric: "ttft", fromRecords: false, percentiles }]);
});
