import { range } from "es-toolkit";
import { expect, test } from "vitest";
import { judgeMetric } from "./detector/judge";
import { nightlies, nightly, noisy, THROUGHPUT } from "./detector/testing/runs";
import { factsOf, modesIn } from "./modes";
import { sensitivityOf } from "./sensitivity";

const coins = (seed: number) => noisy(seed)(40, 1, 1).map((value) => value > 1);

test("the fact that flips with the values is named, and not one that differs on every night", () => {
  const slow = coins(1);
  const nights = noisy(2)(40, 1000, 0.003).map((value, at) => ({
    value: value * (slow[at] ? 0.95 : 1) * (at > 20 ? 1.02 : 1),
    facts: factsOf({ python: slow[at] ? "3.10" : "3.12", cuda: "13" }, { job: at }),
  }));
  expect(modesIn(nights)).toMatchObject({
    fact: "env.python",
    gap: expect.closeTo(0.053, 2),
    modes: [{ values: ["3.10"] }, { values: ["3.12"] }],
  });
});

test("facts that have nothing to do with two modes, or that changed once, explain nothing", () => {
  for (const seed of range(200)) {
    const [slow, first, second] = [0, 1000, 2000].map((more) => coins(seed + more));
    const nights = noisy(seed)(40, 1000, 0.003).map((value, at) => ({
      value: value * ((seed % 2 ? slow[at] : at >= 20) ? 0.95 : 1),
      facts: factsOf({ driver: at >= 20 ? 580 : 575, a: first[at] }, { node: `${first[at]}${second[at]}` }),
    }));
    expect(modesIn(nights), `seed ${seed}`).toBeNull();
  }
});

test.each([0.004, 0.02])(
  "at a noise of %f, the smallest loss that is promised is caught about nine times in ten",
  (noise) => {
    const caught = range(300).filter((seed) => {
      const values = noisy(seed)(31, 1000, noise);
      const history = nightlies(values.slice(0, 30));
      const { inOneRun } = sensitivityOf(history, THROUGHPUT, 1);
      const run = nightly(30, { metrics: { [THROUGHPUT]: values[30] * (1 - inOneRun) } });
      return judgeMetric(run, history, THROUGHPUT).status === "regressed";
    });
    expect(caught.length / 300).toBeGreaterThan(0.83);
    expect(caught.length / 300).toBeLessThan(0.97);
  },
);

test("a noisier case needs more repeats to show 3%, and none will do under a higher least change", () => {
  const repeats = (noise: number, more = {}) =>
    sensitivityOf(nightlies(noisy(1)(30, 1000, noise), more), THROUGHPUT, 1).repeats;
  expect(repeats(0.002)).toBe(1);
  expect(repeats(0.02)).toBeGreaterThan(10);
  expect(repeats(0.002, { judgedWith: { leastChanges: { [THROUGHPUT]: 0.05 } } })).toBeNull();
});
