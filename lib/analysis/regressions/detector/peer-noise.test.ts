import { describe, expect, it } from "vitest";
import { peerNoiseOf } from "./peer-noise";
import { gsm8k, nightlies, noisy, THROUGHPUT } from "./testing/runs";

describe("peerNoiseOf", () => {
  it("finds the spread within cases, whatever their levels and shifts", () => {
    const draw = noisy(3);
    const cases = [10, 1000, 50_000].map((level) =>
      nightlies([...draw(50, level, 0.02), ...draw(50, level * 2, 0.02)]),
    );
    expect(peerNoiseOf(cases)).toEqual({ [THROUGHPUT]: { spread: expect.closeTo(0.02, 2), steps: 297 } });
  });

  it("needs five steps between full, sound runs above zero that measure the same", () => {
    const stepsOf = (runs, metric = THROUGHPUT) => peerNoiseOf([runs])[metric]?.steps;
    const runs = nightlies(Array(7).fill(1000), { requests: 1000, score: gsm8k(0.9) });
    const lastWith = (fields) => runs.with(6, { ...runs[6], ...fields });
    expect([stepsOf(runs.slice(2)), stepsOf(runs.slice(1))]).toEqual([undefined, 5]);
    expect([{ verdict: "fail" }, { requests: 8 }].map((fields) => stepsOf(lastWith(fields)))).toEqual([5, 5]);
    expect(stepsOf(lastWith({ score: gsm8k(0.9, { task: "mmlu" }) }), "score")).toBe(5);
    expect(stepsOf(nightlies([0, 1, 1, 1, 1, 1, 1, 0]))).toBe(5);
  });

  it("says nothing from a few steps, or from steps across profiles", () => {
    const profiles = nightlies(Array(20).fill(1000)).map((run, tp) => ({ ...run, profile: { tp } }));
    expect(peerNoiseOf([nightlies([1000, 500]), profiles])).toEqual({});
  });
});
