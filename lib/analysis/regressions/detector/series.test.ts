import { describe, expect, it } from "vitest";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { judgeSeries } from "./series";
import { gsm8k, nightlies, nightly, noisy, THROUGHPUT } from "./testing/runs";

const shiftsIn = (runs: HistoryRun[]): string[] => judgeSeries(runs, THROUGHPUT).changePoints.map(({ runId }) => runId);
const quiet = (count: number, level: number): number[] => noisy(count)(count, level, 0.0025);

describe("change points", () => {
  it("name the first run of each new level", () => {
    const runs = nightlies([...quiet(12, 1000), ...quiet(6, 1100), ...quiet(3, 1000)]);
    expect(judgeSeries(runs, THROUGHPUT).changePoints).toEqual([
      { runId: "run-12", change: expect.closeTo(0.1, 1) },
      { runId: "run-18", change: expect.closeTo(-0.09, 1) },
    ]);
  });

  it("are not made by a blip of one or two runs", () => {
    for (let at = 0; at < 11; at++) expect(shiftsIn(nightlies(quiet(12, 1000).with(at, 500)))).toEqual([]);
    expect(shiftsIn(nightlies([...quiet(8, 1000), 500, 500, ...quiet(5, 1000), 500, 500]))).toEqual([]);
  });

  it("are not made by a dip that settles back within the gap", () => {
    expect(shiftsIn(nightlies([...Array(10).fill(1000), 973, 973, 973, ...Array(7).fill(987)]))).toEqual([]);
  });

  it("go by the noise around them, which changes over the months", () => {
    const flips = (count: number, level: number): number[] =>
      Array.from({ length: count }, (_, at) => level * [0.9, 1, 1.1][at % 3]);
    const calm = [...Array(35).fill(1000), ...Array(35).fill(960)];
    expect(shiftsIn(nightlies([...flips(60, 1000), ...calm]))).toEqual(["run-95"]);
    expect(shiftsIn(nightlies([...calm, ...flips(60, 960)]))).toEqual(["run-35"]);
    expect(shiftsIn(nightlies([...flips(30, 1000), 930, 930, 930, 930, 930, 930, ...flips(30, 1000)]))).toEqual([]);
  });

  it("are not made from a level of zero, by a profile that returns, or by another task's score", () => {
    expect(shiftsIn(nightlies([0, 0, 0, 0, 5, 5, 5, 5]))).toEqual([]);
    const under = (tp: number, level: number, from: number) => nightlies(quiet(5, level), { profile: { tp } }, from);
    expect(shiftsIn([...under(8, 1000, 0), ...under(4, 500, 5), ...under(8, 1000, 10)])).toEqual([]);
    const scores = Array.from({ length: 10 }, (_, night) =>
      nightly(night, { score: night < 5 ? gsm8k(0.9) : gsm8k(0.5, { task: "mmlu" }) }),
    );
    expect(judgeSeries(scores, "score").changePoints).toEqual([]);
  });

  it("are not made by the first full runs after smoke runs", () => {
    expect(
      shiftsIn([...nightlies(quiet(5, 100), { requests: 8 }), ...nightlies(quiet(5, 1000), { requests: 1000 }, 5)]),
    ).toEqual([]);
  });

  it("are rare in noise, and found through it", () => {
    const seeds = Array.from({ length: 200 }, (_, seed) => noisy(seed));
    const invented = seeds.filter((draw) => shiftsIn(nightlies(draw(60, 1000, 0.025))).length > 0);
    const found = seeds.filter(
      (draw) => shiftsIn(nightlies([...draw(20, 1000, 0.025), ...draw(20, 850, 0.025)])).join() === "run-20",
    );
    expect(invented.length).toBeLessThanOrEqual(10);
    expect(found.length).toBeGreaterThanOrEqual(185);
  });

  it.each<Partial<HistoryRun>>([
    { verdict: "fail" },
    { excluded: "bad node" },
    { branchRole: "other" },
    { requests: 8 },
    { profile: { tp: 4 } },
  ])("are not made by runs with %j", (fields) => {
    const usual = { requests: 1000, profile: { tp: 8 } };
    const others = nightlies(quiet(8, 500), { ...usual, ...fields }, 8);
    expect(shiftsIn([...nightlies(quiet(8, 1000), usual), ...others])).toEqual([]);
  });
});

describe("judgeSeries", () => {
  it("lists only the runs that have the metric, oldest first", () => {
    const { points } = judgeSeries([nightly(5), ...nightlies([1, 2]).reverse()], THROUGHPUT);
    expect(points.map(({ run }) => run.id)).toEqual(["run-0", "run-1"]);
  });
});
