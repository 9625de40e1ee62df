import { expect, test } from "vitest";
import { levelGap, noiseOf } from "./noise";
import { THROUGHPUT } from "./testing/runs";

const USUAL = 0.004;
const spreadOf = (logs: number[], peers = null) => noiseOf(logs.map(Math.exp), THROUGHPUT, peers).spread;
/** Twelve equal runs, but for the logs given by their places. */
const flatBut = (logs: object): number[] => Object.assign(Array(12).fill(0), logs);

/** The deviation within these levels, with the usual one counting as three runs. */
function pooled(...levels: number[][]): number {
  const squares = levels.flatMap((level) =>
    level.map((log) => (log - level.reduce((a, b) => a + b) / level.length) ** 2),
  );
  return Math.sqrt((3 * USUAL ** 2 + squares.reduce((a, b) => a + b)) / (3 + squares.length - levels.length));
}

test.each([
  ["a far value that comes back", { 2: 0.05, 8: 0.05 }, "noise"],
  ["one that comes back nearly", { 2: -0.05, 8: -0.055 }, "noise"],
  ["one that stands alone", { 8: 0.03 }, "outliers"],
  ["one within six deviations", { 8: 0.023 }, "noise"],
  ["two in a row", { 5: 0.05, 6: 0.05 }, "outliers"],
  ["two that are unlike", { 2: 0.04, 8: 0.08 }, "outliers"],
  ["a collapse that comes back", { 2: -0.1, 8: -0.1 }, "outliers"],
])("%s, %j, counts as %s", (_name, far, counted) => {
  const kept = counted === "noise" ? flatBut(far) : flatBut(far).filter((log) => log === 0);
  expect(spreadOf(flatBut(far))).toBeCloseTo(pooled(kept), 10);
});

test("among a few runs, an outlier must be further away", () => {
  expect(spreadOf([0, 0, 0, 0.06])).toBeCloseTo(pooled([0, 0, 0, 0.06]), 10);
  expect(spreadOf([0, 0, 0, 0.07])).toBeCloseTo(pooled([0, 0, 0]), 10);
});

test("a shift is no noise, unless a few runs could have made it by chance", () => {
  const at = (count: number, log: number): number[] => Array(count).fill(log);
  expect(spreadOf([...at(10, 1), ...at(10, 1.03)])).toBeCloseTo(pooled(at(10, 1), at(10, 1.03)), 10);
  expect(spreadOf([...at(10, 0), ...at(10, 0.02)])).toBeCloseTo(pooled([...at(10, 0), ...at(10, 0.02)]), 10);
  expect(spreadOf([...at(3, 0), ...at(3, 0.03)])).toBeCloseTo(pooled(at(3, 0), at(3, 0.03)), 10);
});

test("wide scatter is all noise, and an outlier is judged beside it", () => {
  const scatter = [0, -0.05, 0.04, 0.1, -0.1, -0.12, 0.06, 0.01, -0.03, -0.06, 0.09, -0.02].map((log) => log + 7);
  expect(spreadOf(scatter)).toBeCloseTo(pooled(scatter), 10);
  expect(spreadOf([...scatter, 7.3])).toBeCloseTo(pooled([...scatter, 7.3]), 10);
  expect(spreadOf([...scatter, 7.8])).toBeCloseTo(pooled(scatter), 10);
});

test("under three runs above zero say nothing of their own noise", () => {
  for (const values of [[], [1, 2], [1, 2, 0]])
    expect(noiseOf(values, THROUGHPUT, null).spread).toBeCloseTo(2.5 * USUAL, 10);
});

test("ten steps of peers count as much as the usual noise, until the case has eight runs", () => {
  const peers = { [THROUGHPUT]: { spread: 9 * USUAL, steps: 10 } };
  expect(spreadOf([0], peers)).toBeCloseTo(3 * USUAL, 10);
  expect(spreadOf(Array(7).fill(0), peers)).toBeGreaterThan(spreadOf(Array(7).fill(0)));
  expect(noiseOf(Array(8).fill(1), THROUGHPUT, peers)).toMatchObject({
    spread: spreadOf(Array(8).fill(0)),
    leansOn: null,
  });
  expect(noiseOf([1], "constructor", peers).leansOn).toBe("default");
});

test("a new level lies 2.5 deviations away, and never nearer than the least effect", () => {
  expect([0.001, 0.1].map((spread) => levelGap({ spread, floor: 0.02 }))).toEqual([0.02, 0.25]);
});
