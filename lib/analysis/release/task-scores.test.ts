import fc from "fast-check";
import { expect, test } from "vitest";
import { compared, run } from "./testing/compare";

const score = (task: string, value: number | null, more = {}) => ({
  ...{ task, filter: "none", metric: "acc", value, stderr: 0.005, samples: 10_000 },
  ...more,
});
const GSM8K = score("gsm8k", 0.9);
const subjects = (valueAt: (at: number) => number, more = {}) =>
  Array.from({ length: 57 }, (_, at) => score(`mmlu_s${at}`, valueAt(at), { stderr: 0.03, samples: 200, ...more }));
const mmlu = (value: number, valueAt = (_at: number) => value) => [
  score("mmlu", value),
  ...subjects(valueAt, { group: "mmlu" }),
];
const perplexity = (value: number) => score("wikitext", value, { metric: "ppl", stderr: null, lowerIsBetter: true });
const phases = (before: number, after?: number) => [
  score("mmlu", before, { phase: "before" }),
  ...(after ? [score("mmlu", after, { phase: "after" })] : []),
];
const filters = (strict: number, flexible: number) => [
  score("math", strict, { filter: "strict" }),
  score("math", flexible, { filter: "flexible" }),
];

function judged(base: object[], head: object[], gated: object | null = GSM8K) {
  const of = (scores: object[]) => [
    run("a", { metrics: {}, gatedScore: gated, scores: [...(gated ? [gated] : []), ...scores] }),
  ];
  return compared(of(base), of(head)).cases[0];
}

test.each([
  ["is steady", mmlu(0.85), mmlu(0.848), "steady", []],
  ["vanishes", mmlu(0.85), [], "invalid", [/has: Accuracy on mmlu$/]],
  ["has no number", [score("mmlu", 0.85)], [score("mmlu", null)], "invalid", [/mmlu/]],
  ["is limited", [score("mmlu", 0.85)], [score("mmlu", 0.85, { samples: 57, limit: 1 })], "invalid", [/mmlu/]],
  ["falls with all its subjects", mmlu(0.85), mmlu(0.25), "regressed", [/^Score of mmlu · acc fell 70.6%, from 0.85/]],
  ["has one subject a little lower", mmlu(0.85), mmlu(0.85, (at) => (at ? 0.85 : 0.72)), "steady", []],
  ["has one subject collapse", mmlu(0.85), mmlu(0.84, (at) => (at ? 0.85 : 0.25)), "regressed", [/mmlu_s0/]],
  ["is printed without its subjects", mmlu(0.85), [score("mmlu", 0.85)], "steady", []],
  ["loses a subject", mmlu(0.85), mmlu(0.85).slice(0, -1), "invalid", [/mmlu_s56/]],
  ["has no group row, and vanishes", subjects(() => 0.85), [], "invalid", [/Accuracy on mmlu$/]],
  ["has no group row, and falls", subjects(() => 0.85), subjects(() => 0.25), "regressed", [/^Score of mmlu · acc/]],
  [
    "has no group row, and slips",
    subjects(() => 0.85, { group: "mmlu" }),
    subjects(() => 0.79, { group: "mmlu" }),
    "regressed",
    [/mmlu · acc/],
  ],
  ["falls under both filters", filters(0.8, 0.8), filters(0.2, 0.4), "regressed", [/math · strict/]],
  ["loses one filter", filters(0.8, 0.8), filters(0.8, 0.8).slice(1), "steady", []],
  ["rises where lower is better", [perplexity(8)], [perplexity(12)], "regressed", [/rose 50%/]],
  ["falls where lower is better", [perplexity(8)], [perplexity(6)], "improved", [/fell 25%/]],
  ["falls after the load", phases(0.85, 0.85), phases(0.85, 0.25), "regressed", [/mmlu/]],
  ["is scored only before the load", phases(0.85, 0.85), phases(0.85), "invalid", [/mmlu/]],
  ["is added", [], mmlu(0.25), "steady", []],
])("a task that %s", (_name, base, head, status, reasons) => {
  for (const gated of [GSM8K, null]) {
    const found = judged(base, head, gated);
    expect(found).toMatchObject({ status, reasons: reasons.map((reason) => expect.stringMatching(reason)) });
    expect(found.metrics.length).toBeLessThanOrEqual(3);
  }
});

test("a gated score that falls is told once", () => {
  const of = (value: number) => [run("a", { gatedScore: score("mmlu", value), scores: mmlu(value) })];
  expect(compared(of(0.85), of(0.25)).cases[0].reasons).toEqual([expect.stringMatching(/^Accuracy fell/)]);
});

test("57 subjects that differ only by sampling raise few alarms", () => {
  const uniform = fc.sample(fc.noBias(fc.integer({ min: 1, max: 999_999 })), { seed: 14, numRuns: 200 * 57 * 4 });
  const next = () => (uniform.pop() ?? 1) / 1e6;
  const noisy = () => subjects(() => 0.7 + 0.03 * Math.sqrt(-2 * Math.log(next())) * Math.cos(2 * Math.PI * next()));
  const alarms = Array.from({ length: 200 }, () => judged(noisy(), noisy())).filter(
    ({ status }) => status === "regressed",
  );
  expect(alarms.length).toBeLessThanOrEqual(4);
});
