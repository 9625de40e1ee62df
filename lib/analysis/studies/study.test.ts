import fc from "fast-check";
import { expect, test } from "vitest";
import { fieldsFromNames } from "@/lib/domain/ingest/path-names";
import { pathPartsOf } from "@/lib/domain/ingest/path-parts";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { gpusOf } from "@/lib/domain/runs/topology";
import { describeStudy } from "./study";

let made = 0;

/** A run as a study stores it, with the fields that its path gives. */
function run(source: string, throughput: number, { tpot = 10, ...more }: Record<string, unknown> = {}) {
  const named = fieldsFromNames(source);
  const fields = {
    ...Object.fromEntries(CASE_FIELDS.map((name) => [name, null])),
    ...{ kind: "perf", model: "Qwen3-8B", isl: 1024, osl: 128, gpus: gpusOf(named.topology ?? null) },
    ...named,
    ...more,
  };
  const pathParts = Object.fromEntries(pathPartsOf(source, fields).map((part, at) => [at + 1, part]));
  return {
    ...{ id: `run-${made++}`, caseId: JSON.stringify([fields, pathParts]), source, pathParts, verdict: "pass" },
    ...{ scores: [], metrics: { output_throughput: throughput, "tpot.p50": tpot } },
    ...fields,
  };
}

const studyOf = (runs, query = {}) => describeStudy({ name: "study", runs: runs.length, broken: 0 }, runs, query);
const first = (runs, query = {}) => studyOf(runs, query).workloads[0];
const curvesOf = ({ curves }) =>
  Object.fromEntries(curves.map(({ label, points }) => [label, points.map(({ x }) => x)]));
const sweep = (name: string, speeds: Record<number, number>, more = {}) =>
  Object.entries(speeds).map(([load, speed]) => run(`${name}/conc${load}`, speed, more));
const repeats = (name: string, speeds: number[], more = {}) =>
  speeds.map((speed, at) => run(`${name}/run_${at}`, speed, more));

test("a setting that is set to the load breaks no sweep, beside curves that have none", () => {
  const tuned = [4, 8, 16, 64].map((load) =>
    run(`a/conc${load}`, load, { profile: { max_num_seqs: Math.max(8, load) } }),
  );
  const workload = first([...tuned, ...sweep("b", { 4: 4, 8: 8 })]);
  expect(curvesOf(workload)).toEqual({ a: [4, 8, 16, 64], b: [4, 8] });
  expect(workload.cautions).toEqual(["Along a curve, max_num_seqs grows with concurrency."]);
});

test("of two numbers in a name, one may follow the load while the other tells curves apart", () => {
  const runs = [8, 16].flatMap((size) => [2, 4].map((load) => run(`bs${size}_np${load * 10}_conc${load}.json`, 1)));
  expect(curvesOf(first(runs))).toEqual({ bs8: [2, 4], bs16: [2, 4] });
});

test("two sweeps over different loads are not joined into one", () => {
  const runs = [...sweep("bs8", { 1: 1, 2: 2 }), ...sweep("bs64", { 16: 3, 32: 4 })];
  expect(curvesOf(first(runs))).toEqual({ bs8: [1, 2], bs64: [16, 32] });
  expect(first(runs).summary).toBe("No two configurations were run at the same concurrency");
});

test("with one load, a number in a name or the input length is the axis, and a count is not", () => {
  const sized = [2, 4, 8].flatMap((size) => ["kv", "rr"].map((mode) => run(`N${size}/${mode}_len512`, size)));
  expect([studyOf(sized).x, curvesOf(first(sized))]).toEqual(["path.N", { kv: [2, 4, 8], rr: [2, 4, 8] }]);
  const lengths = [1024, 4096, 16384].flatMap((isl) => ["kv", "rr"].map((mode) => run(mode, 1, { isl })));
  expect(studyOf(lengths).x).toBe("isl");
  expect(studyOf([1, 2, 3].map((each) => run(`exp${each}`, each))).x).toBeNull();
});

test("r1, r2 and r3 are repeats, and r1, r2 and r4 are not", () => {
  const numbered = (numbers) => numbers.flatMap((each) => ["a", "b"].map((name) => run(`${name}_r${each}.json`, 1)));
  const { curves, cautions } = first(numbered([1, 2, 3]));
  expect(curves.map(({ label, points }) => [label, points[0].runIds.length])).toEqual([
    ["a", 3],
    ["b", 3],
  ]);
  expect(cautions.join()).toContain("taken as repeats");
  expect(studyOf(numbered([1, 2, 4])).x).toBe("path.r");
});

test("a name leaves out shared words and the model's, wherever they stand, and says what ran", () => {
  const runs = ["Qwen_agg-vllm-A", "old/Qwen_agg-vllm-A", "qwen3/results/Qwen_agg-sglang-A"].map((name) =>
    run(name, 1),
  );
  expect(Object.keys(curvesOf(first(runs))).sort()).toEqual(["old/vllm", "sglang", "vllm"]);
  const unlike = [run("a", 1, { hardware: "H100", gpus: 8 }), run("b", 1, { hardware: "B200", gpus: 1 })];
  expect(Object.keys(curvesOf(first(unlike))).sort()).toEqual(["B200 · 1 GPU", "H100 · 8 GPUs"]);
});

test("two models' measured lengths are one workload if they are near", () => {
  const measured = (model, isl) => run("r", 1, { model, isl, lengthsMeasured: true, concurrency: 8 });
  const runs = [measured("a", 460), measured("b", 470), measured("a", 940)];
  expect(studyOf(runs).workloads.map(({ label, curves }) => [label, curves.length])).toEqual([
    ["About 460/128", 2],
    ["About 940/128", 1],
  ]);
});

test("curves are compared at a load that both ran, and not by their peaks", () => {
  const { summary, notes, curves } = first([
    ...sweep("a", { 2: 90, 8: 400 }),
    ...sweep("b", { 2: 120, 8: 320, 64: 900 }),
  ]);
  expect([summary, curves[0].label]).toEqual([
    "a has the highest output throughput at concurrency 8, 25% above b",
    "a",
  ]);
  expect(notes).toEqual([
    "b is ahead of a at concurrency 2.",
    "b reaches 900.0 tokens/s at concurrency 64, where a has no result.",
    "With no repeats, the noise is not known.",
  ]);
});

test.each([
  [[100], [102], false],
  [[100], [110], true],
  [[100, 101, 109], [108, 112, 113], false],
  [[100, 100.2, 100.3], [102, 102.1, 102.4], true],
])("%j against %j has a winner: %s", (a, b, hasWinner) => {
  const { summary } = first([...repeats("a", a), ...repeats("b", b)]);
  expect(summary).toContain(hasWinner ? "b has the highest" : "b and a are too close to call");
});

test("the leader must be clear of all, and what it trades away is said", () => {
  const noisy = [...repeats("a", [120]), ...repeats("b", [100]), ...repeats("c", [70, 90, 130])];
  expect(first(noisy).summary).toBe("a and c are too close to call in output throughput");
  expect(first(noisy).cautions[0]).toContain("The repeats of c range from 70.0 to 130.0 tokens/s");
  expect(first([run("a", 300, { tpot: 20 }), run("b", 100, { tpot: 15 })])).toMatchObject({
    summary: "a has the highest output throughput, 3.0× that of b",
    notes: ["b has the lowest TPOT p50, 25% below a.", expect.any(String)],
  });
});

test("a failed run is beside its own curve, and in no median or finding", () => {
  const failed = [
    ...sweep("a", { 8: 999, 64: 999 }, { verdict: "fail" }),
    ...sweep("a", { 4: 9 }, { verdict: "fail", isl: 9 }),
  ];
  const { summary, notes, curves } = first([
    ...sweep("a", { 2: 90, 8: 300 }),
    ...sweep("b", { 2: 90, 8: 400 }),
    ...failed,
  ]);
  expect(summary).toMatch(/^b has the highest .* 33% above a$/);
  expect(notes[0]).toBe("Runs failed for a at concurrency 8 and a at concurrency 64.");
  expect(curves.map((curve) => curve.failed.map(({ x }) => x))).toEqual([[], [8, 64]]);
});

test("a sweep that is still rising has no peak", () => {
  expect(first(sweep("a", { 1: 100, 8: 500 })).summary).toMatch(/^Output throughput goes from 100.0 /);
  expect(first(sweep("a", { 1: 100, 8: 500, 64: 400 })).summary).toMatch(/peaks at 500.0 tokens\/s at concurrency 8$/);
});

test("each task is ranked apart, within its standard error, and a perplexity is no accuracy", () => {
  const evaluated = (name, arc, mmlu) => {
    const score = (task, value, more = {}) => ({ task, filter: "none", metric: "acc", value, stderr: 0.01, ...more });
    const scores = [
      score("arc", arc),
      score("mmlu", mmlu),
      score("law", 1, { group: "mmlu" }),
      score("wiki", 9, { lowerIsBetter: true }),
    ];
    return { ...run(name, 1, { kind: "accuracy" }), metrics: {}, scores };
  };
  const { workloads } = studyOf([evaluated("full", 0.6, 0.7), evaluated("awq", 0.58, 0.6)]);
  expect(workloads.map(({ label, summary }) => [label, summary])).toEqual([
    ["arc · acc", "full and awq are too close to call in accuracy"],
    ["mmlu · acc", "full has the highest accuracy, 0.700 against 0.600 for awq"],
  ]);
});

test("whatever the names, each run is in one point, no point pools two cases, and no two curves share a name", () => {
  const word = fc.constantFrom(
    "a",
    "kv",
    "bs8",
    "bs16",
    "np_10",
    "np_20",
    "4",
    "tp2",
    "tp4",
    "conc4",
    "conc8",
    "run_1",
    "é",
    "v1.2",
  );
  const path = fc.array(fc.tuple(word, fc.constantFrom("_", "/", "-")), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(path, { minLength: 1, maxLength: 12 }), (paths) => {
      const runs = paths.map((words, at) => run(`${words.flat().join("")}r`, 100 + at));
      const { curves } = first(runs);
      const points = curves.flatMap((curve) => curve.points);
      expect(points.flatMap(({ runIds }) => runIds).sort()).toEqual(runs.map(({ id }) => id).sort());
      expect(points).toHaveLength(new Set(runs.map(({ caseId }) => caseId)).size);
      expect(new Set(curves.map(({ label }) => label)).size).toBe(curves.length);
    }),
    { seed: 15, numRuns: 80 },
  );
});
