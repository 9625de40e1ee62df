import { expect, test } from "vitest";
import { usualColumns } from "./usual-columns";

const run = (more: object) => ({ model: "M", hardware: "B200", metrics: { output_throughput: 1 }, ...more });

test("what differs gets a column, and what is shared does not", () => {
  const runs = [32, 64].map((batch) =>
    run({ profile: { batch, dtype: "fp8" }, labels: batch > 32 ? { team: "a" } : {} }),
  );
  expect(usualColumns(runs)).toEqual({
    differing: ["label.team", "profile.batch"],
    alsoDiffering: [],
    figures: ["output_throughput"],
    shared: { hardware: "B200", "profile.dtype": "fp8" },
  });
});

test("where more differs than fits, what tells rows apart is kept, and the rest is named", () => {
  const together = (value: number) => Object.fromEntries([..."abcdefgh"].map((key) => [key, value]));
  const runs = [1, 2].flatMap((value) => [1, 2].map((z) => run({ profile: { ...together(value), z } })));
  const { differing, alsoDiffering } = usualColumns(runs);
  expect(differing).toEqual([..."abcdez"].map((key) => `profile.${key}`));
  expect(alsoDiffering).toEqual([..."fgh"].map((key) => `profile.${key}`));
});

test("where more differs than fits, a column that few rows have gives way", () => {
  const profile = (value: number) => Object.fromEntries([..."abcdef"].map((key) => [key, value % 2]));
  const runs = [0, 1, 2, 3, 4].map((at) => run({ profile: profile(at), labels: at === 0 ? { rare: "x" } : {} }));
  expect(usualColumns(runs).alsoDiffering).toEqual(["label.rare"]);
});

test("the figures are those that the runs have", () => {
  expect(usualColumns([run({ metrics: { "ttft.mean": 1, "tpot.mean": 1, "tpot.p50": 1 } })]).figures).toEqual([
    "ttft.mean",
    "tpot.p50",
  ]);
  expect(usualColumns([run({ metrics: { own_rate: 1 } })]).figures).toEqual(["metrics.own_rate"]);
  expect(usualColumns([])).toEqual({ differing: [], alsoDiffering: [], figures: [], shared: {} });
});
