import { expect, test } from "vitest";
import { dimensionOf, rangeOf, valueIn } from "./dimensions";
import { SCALAR_FIELDS } from "./fields";

test("every field of a post that holds one value is a dimension", () => {
  expect(SCALAR_FIELDS.filter((name) => !dimensionOf(name))).toEqual(["varies", "expectLogs"]);
});

test.each([
  ["ttft.p99", 12],
  ["metrics.own.rate", 3],
  ["profile.kv.dtype", "fp8"],
  ["label.team", null],
  ["label.constructor", null],
  ["score", 0],
])("%s is %j", (key, value) => {
  const run = {
    metrics: { "ttft.p99": 12, "own.rate": 3 },
    profile: { "kv.dtype": "fp8" },
    labels: {},
    gatedScore: { value: 0 },
  };
  expect(valueIn(run, dimensionOf(key))).toBe(value);
});

test.each(["ttft", "duration.p50", "label.", "toString", "constructor.name", ""])("%j names nothing", (key) => {
  expect(dimensionOf(key)).toBeNull();
});

test.each([
  ["8", { from: 8, to: 8 }],
  ["0.5..2", { from: 0.5, to: 2 }],
  ["..2000", { to: 2000 }],
  ["-1..", { from: -1 }],
  ["..", null],
  ["1..2..3", null],
  ["fast", null],
  ["1e999", null],
])("the range %s", (text, range) => {
  expect(rangeOf(text)).toEqual(range);
});
