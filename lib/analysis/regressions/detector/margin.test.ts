import { describe, expect, test } from "vitest";
import { comparerOf } from "./limit";
import { changeOf, marginOf, statusOf } from "./margin";
import { gsm8k, nightly, THROUGHPUT } from "./testing/runs";

test.each([
  ["total_throughput", 2.2, 4.4],
  ["tpot.p50", 2.5, 4.6],
  ["e2e.mean", 2.5, 4.6],
  ["e2e.p75", 2.5, 4.6],
  ["ttft.p50", 7.25, 25.4],
  ["startup_time", 7.25, 25.4],
  ["tpot.p99", 8.3, 25.4],
  ["user_throughput.p1", 7.7, 20.25],
  ["ttft.p99", 15, 57.2],
  ["score", 0.6, 5.5],
])("%s has a least limit of %d percent and a default one of %d", (metric, least, byDefault) => {
  const run = (night: number) => nightly(night, { metrics: { [metric]: 10 }, score: gsm8k(10, { samples: null }) });
  const limits = [Array.from({ length: 40 }, (_, night) => run(night)), []].map(
    (history) => 100 * comparerOf([run(50)], [run(51)], history)(metric).limit,
  );
  expect(limits).toEqual([expect.closeTo(least, 1), expect.closeTo(byDefault, 1)]);
});

test("a change equal to its limit is steady", () => {
  expect([-0.1, -0.1001, 0.1, 0.1001].map((change) => statusOf(change, 0.1, "higher"))).toEqual([
    "steady",
    "regressed",
    "steady",
    "improved",
  ]);
});

test("a change needs a reference above zero, and one that it can be divided by", () => {
  expect([changeOf(1, 2), changeOf(1, -2), changeOf(1, Number.MIN_VALUE)]).toEqual([-0.5, null, null]);
});

describe("a margin", () => {
  const readings = (count: number, score = null) =>
    Array(count).fill({ run: nightly(0, { score }), value: score?.value ?? 1 });
  const margin = (sides: object, spread = 0.1, leansOn = null) =>
    marginOf(
      { metric: THROUGHPUT, better: "lower", reference: 1, base: readings(1), head: readings(1), ...sides },
      { spread, leansOn },
    );
  const ofScore = (base, head = base, more = {}) => ({
    metric: "score",
    better: "higher",
    reference: base.value,
    base: readings(1, base),
    head: readings(1, head),
    ...more,
  });

  test("narrows with repeats, a median of three or more being less sure than a mean", () => {
    const widths = [1, 2, 7].map((count) => Math.log1p(margin({ base: readings(count) }).limit) / 0.32);
    expect(widths).toEqual([2, 1.5, 1.2].map((variance) => expect.closeTo(Math.sqrt(variance), 10)));
  });

  test("of a score is half a percent at least", () => {
    expect(margin(ofScore(gsm8k(0.5, { samples: null })), 0).limit).toBeCloseTo(0.005, 4);
  });

  test("never allows a loss of over nine tenths, but allows any rise", () => {
    expect(margin({ better: "higher" }, 5).limit).toBe(0.9);
    expect(margin({}, 5).limit).toBeGreaterThan(10);
  });

  test("of a score is 2.5 standard errors of the difference, unless a long history is noisier", () => {
    const score = gsm8k(0.5, { stderr: 0.02 });
    const sampling = (2.5 * 0.02 * Math.sqrt(1 + 1 / 2)) / 0.5;
    const sides = ofScore(score, score, { head: readings(2, score) });
    expect(margin(sides, 0.1, "default")).toEqual({ limit: expect.closeTo(sampling, 10), usesStandardError: true });
    expect(margin(sides, 0.1).limit).toBeGreaterThan(2 * sampling);
  });

  test.each([
    [0, 2 / 100],
    [1, 98 / 100],
  ])("of a score of %d on 96 samples takes it to be %d", (value, share) => {
    const sides = ofScore(gsm8k(0.5, { samples: null }), gsm8k(value, { samples: 96 }));
    expect(margin(sides, 0).limit).toBeCloseTo((2.5 * Math.sqrt((2 * share * (1 - share)) / 96)) / 0.5, 10);
  });

  test.each([
    ["no sample count", ofScore(gsm8k(0.5, { samples: null }))],
    ["a score above 1", ofScore(gsm8k(7))],
    ["a score below 0", ofScore(gsm8k(-1), gsm8k(-1), { reference: 1 })],
    ["a reference of 0", ofScore(gsm8k(0))],
    ["another metric of a scored run", ofScore(gsm8k(0.5), gsm8k(0.5), { metric: THROUGHPUT })],
  ])("has no standard error with %s", (_name, sides) => expect(margin(sides).usesStandardError).toBe(false));
});
