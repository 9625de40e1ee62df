import { expect, test } from "vitest";
import { referenceOf } from "./reference";
import { gsm8k, nightly } from "./testing/runs";

const nightsIn = (run: object, history: object[]): number[] =>
  referenceOf(
    nightly(100, run),
    history.map((fields, night) => nightly(night, fields)),
  ).runs.map(({ id }) => Number(id.slice(4)));

test("a reference is the latest 40 runs", () => {
  expect(nightsIn({}, Array(50).fill({}))).toEqual(Array.from({ length: 40 }, (_, at) => 10 + at));
});

test("a run that started with or after it, and its own earlier self, are left out", () => {
  const history = [nightly(4), nightly(5, { id: "together" }), nightly(6), nightly(3, { id: "run-5" })];
  expect(referenceOf(nightly(5), history).runs).toEqual([history[0]]);
});

test("runs that started together have one order", () => {
  const history = [nightly(1, { id: "b" }), nightly(1, { id: "a" })];
  expect(referenceOf(nightly(5), history).runs.map(({ id }) => id)).toEqual(["a", "b"]);
});

test.each([
  ["requests", { requests: 1000 }, { requests: 8 }],
  ["samples", { score: gsm8k(0.9) }, { score: gsm8k(0.9, { samples: 8 }) }],
  ["an lm-eval limit", { score: gsm8k(0.9) }, { score: gsm8k(0.9, { limit: 1319 }) }],
  ["its registered size", { requests: 8 }, { requests: 8, fullSize: { requests: 1000, samples: null } }],
])("a run cut down by %s is left out, though the judged run has no size", (_name, full, small) => {
  expect(nightsIn({}, [full, small, small, full])).toEqual([0, 3]);
});

test("profiles that share some settings are still apart, and runs with none go with the profile in force", () => {
  const [long, short] = [49152, 16384].map((max_seq_len) => ({ profile: { tp: 8, max_seq_len } }));
  expect(nightsIn(short, [long, {}, short, {}])).toEqual([2, 3]);
  expect(nightsIn(long, [long, short, long])).toEqual([0, 2]);
  expect(nightsIn({ profile: { backend: "a" } }, [{ profile: { backend: "b" } }])).toEqual([]);
});
