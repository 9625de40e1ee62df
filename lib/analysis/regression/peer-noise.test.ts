import { describe, expect, it } from "vitest";
import { peerNoiseOf } from "./peer-noise";
import { nightlies, noisy, THROUGHPUT } from "./testing/runs";

describe("peerNoiseOf", () => {
  it("finds the spread within cases, whatever their levels and shifts", () => {
    const draw = noisy(3);
    const cases = [10, 1000, 50_000].map((level) =>
      nightlies([...draw(50, level, 0.02), ...draw(50, level * 2, 0.02)]),
    );
    expect(peerNoiseOf(cases)).toEqual({ [THROUGHPUT]: { spread: expect.closeTo(0.02, 2), steps: 297 } });
  });

  it("says nothing from a few steps, or from steps across profiles", () => {
    const profiles = nightlies(Array(20).fill(1000)).map((run, tp) => ({ ...run, profile: { tp } }));
    expect(peerNoiseOf([nightlies([1000, 500]), profiles])).toEqual({});
  });
});
