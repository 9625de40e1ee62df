import { beforeAll, describe, expect, it } from "vitest";
import { formatDate } from "@/lib/util/display";
import { judgeSeries } from "./series";
import { type CorpusRun, HISTORY_FOLDER, hasCorpus, readCases } from "./testing/corpus";
import { detectorRule, ratesOf, unchangedRuns } from "./testing/rates";
import { THROUGHPUT } from "./testing/runs";

if (!hasCorpus()) console.warn(`Skipping the detector's corpus tests: there is no corpus at ${HISTORY_FOLDER}.`);

describe.skipIf(!hasCorpus())("on real nightlies", () => {
  let cases: CorpusRun[][];
  beforeAll(() => {
    cases = readCases("perf");
  }, 60_000);

  function sglang(hardware: string, isl: number, concurrency: number): { on: Map<string, string>; shifts: string[] } {
    const fields = Object.entries({ hardware, isl, concurrency, osl: 1024, framework: "sglang", precision: "fp8" });
    const matching = cases.filter(([run]) => fields.every(([key, value]) => run?.line[key] === value));
    const runs = matching.toSorted((a, b) => b.length - a.length)[0] ?? [];
    const { points, changePoints } = judgeSeries(runs, THROUGHPUT);
    const shifted = runs.filter((run) => changePoints.some(({ runId }) => runId === run.id));
    return {
      on: new Map(points.map(({ run, judgement }) => [formatDate(run.position), judgement.status])),
      shifts: shifted.map((run) => formatDate(run.position)),
    };
  }

  it("is quiet, and catches planted regressions", () => {
    const trials = unchangedRuns(cases);
    const { alarms, throughputCaught, ttftCaught } = ratesOf(trials, detectorRule);
    expect(trials).toHaveLength(226);
    expect(alarms).toBeLessThanOrEqual(0.02);
    expect(throughputCaught).toBeGreaterThanOrEqual(0.8);
    expect(ttftCaught).toBeGreaterThanOrEqual(0.9);
  });

  it.each([
    ["H200", 8192, 64, "2026-05-13", "2026-05-17"],
    ["B200", 8192, 4, "2026-05-15", "2026-05-17"],
    ["H200", 1024, 64, "2025-12-11", "2025-12-12"],
  ])("flags %s at ISL %d and concurrency %d on %s, as no lasting shift", (hardware, isl, concurrency, fall, back) => {
    const { on, shifts } = sglang(hardware, isl, concurrency);
    expect(on.get(fall)).toBe("regressed");
    expect(["steady", "improved"]).toContain(on.get(back));
    expect(shifts).not.toContain(fall);
    expect(shifts).not.toContain(back);
  });

  it("seldom flags an accuracy run that passed", () => {
    const points = readCases("accuracy").flatMap((runs) => judgeSeries(runs, "score").points);
    const judged = points.filter(({ run, judgement }) => run.verdict !== "fail" && judgement.status !== "unjudged");
    const flagged = judged.filter(({ judgement }) => judgement.status === "regressed");
    expect(judged.length).toBeGreaterThan(50);
    expect(flagged.length / judged.length).toBeLessThan(0.03);
  });
});
