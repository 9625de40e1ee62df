import { expect, test } from "vitest";
import { isCheckedCondition, unmetCondition } from "./conditions";

const PLACE = { hardware: "X1", typed: "DGX_X1" };
const meets = (condition, facts, place = PLACE) =>
  unmetCondition({ gpu: [], ranges: {}, terms: {}, ...condition }, place, [{ name: "X1", ...facts }]) === null;

test.each([
  ["gte", [false, true, true]],
  ["gt", [false, false, true]],
  ["lte", [true, true, false]],
  ["lt", [true, false, false]],
  ["eq", [false, true, false]],
  ["neq", [true, false, true]],
])("%s holds below, at and above its limit: %j", (bound, wanted) => {
  const ranges = { compute_capability: { [bound]: 9 } };
  expect([8.9, 9, 10].map((computeCapability) => meets({ ranges }, { computeCapability }))).toEqual(wanted);
});

test.each([
  ["supports_bf16", 7.5, 8],
  ["supports_fp8", 8.6, 8.9],
  ["supports_fp4", 9, 10],
])("%s is false at compute capability %d and true at %d", (name, without, least) => {
  const holds = (term) =>
    [without, least].map((computeCapability) => meets({ terms: { [name]: term } }, { computeCapability }));
  expect([holds("true"), holds("false")]).toEqual([
    [false, true],
    [true, false],
  ]);
});

test("a GPU is matched by any of the globs, under any of its names", () => {
  const globs = [["*h100*", "x1"], ["dgx_*"], ["nvidia x*"], ["*h100*"]];
  expect(globs.map((gpu) => meets({ gpu }, {}))).toEqual([true, true, true, false]);
});

test("what is not known excuses nothing", () => {
  expect(meets({ ranges: { gpu_memory: { gt: 1 } }, terms: { supports_fp4: "true" } }, { memoryGb: null })).toBe(true);
  expect(meets({ terms: { supports_magic: "true" } }, { computeCapability: 9 })).toBe(true);
  expect(meets({ gpu: ["*h100*"] }, {}, { hardware: null, typed: null })).toBe(true);
  expect(["gpu_memory", "supports_fp8", "stage"].map(isCheckedCondition)).toEqual([true, true, false]);
});
