import { expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { resultsJson } from "@/lib/formats/testing/samples";
import { judgeFiles, readContent } from "@/lib/services/ingest/testing/judge-files";

const TABLE = FIXTURES["lm-eval-table.v0.4.txt"];
const RESULTS = FIXTURES["lm-eval-results.v0.4.json"];
const runOf = async (upload: string, fields = {}) => (await judgeFiles({ upload }, fields))[0];

test("a table: continuation rows, true zeros, N/A, members, and each group once", async () => {
  expect(await runOf(TABLE)).toMatchObject({
    model: "Tiny-1B",
    kind: "accuracy",
    scores: [
      { task: "gsm8k", filter: "flexible-extract", value: 0.768, stderr: 0.0267, limit: 250, shots: 5 },
      { task: "gsm8k", filter: "strict-match", value: 0, stderr: 0 },
      { task: "stem", value: 0.5 },
      { task: "physics", group: "stem", value: 1 },
      { task: "wikitext", value: 130.48, stderr: null, lowerIsBetter: true },
    ],
  });
});

test("on a 0–100 scale only bounded metrics are rescaled, and the run says so", async () => {
  const run = await runOf(FIXTURES["lm-eval-table.v0.3-percent.txt"]);
  expect(run.scores).toMatchObject([
    { metric: "ppl", value: 3.49 },
    { metric: "acc", value: 0.7355, stderr: 0.0061 },
  ]);
  expect(run.warnings.join()).toContain("0–100 scale");
});

test("under TensorRT-LLM's notice 0.9 is 0.9%, and the next table is on its own scale", async () => {
  const scaled = FIXTURES["lm-eval-table.trtllm.txt"];
  expect(await runOf(scaled, { accuracyThreshold: 0.42 })).toMatchObject({
    verdict: "fail",
    gatedScore: { value: 0.009 },
  });
  const { scoreSets } = (await readContent(scaled + TABLE)).evidence;
  expect(scoreSets.map(({ scores }) => scores[0].value)).toEqual([0.009, 0.768]);
});

test("a decimal comma is not a thousands separator", async () => {
  expect((await runOf(TABLE.replace("0.7680", "0,768"), { accuracyThreshold: 0.42 })).verdict).toBe("invalid");
});

test("a row cut short is damage, and another writer's line between rows is not", async () => {
  expect((await readContent(TABLE.slice(0, TABLE.indexOf("680")))).evidence.damage).toContain("line 4 is cut short");
  const interrupted = TABLE.replace(/\n(?=\|[ sw])/g, "\nINFO: heartbeat\n");
  expect((await runOf(interrupted)).scores).toHaveLength(5);
});

test("a results file: keys that are no metrics, bare NaN, an adapter, and a limit above the set's size", async () => {
  const run = await runOf(RESULTS, { accuracyThreshold: 0.7 });
  expect(run).toMatchObject({
    model: "Tiny-1B",
    startedAt: "2026-05-13T21:00:00.500Z",
    verdict: "pass",
    scores: [
      { filter: "strict-match", value: 0.57, stderr: null },
      { filter: "flexible-extract", value: 0.768, samples: 250, fullSamples: 1319, limit: 250 },
      { task: "tiny", value: null, samples: 20 },
    ],
  });
  expect(run.scores[2].limit).toBeUndefined();
});

test("0.3's results have no filter", async () => {
  expect((await runOf(FIXTURES["lm-eval-results.v0.3.json"])).scores).toEqual([
    { task: "anli_r1", filter: null, metric: "acc", value: 0.33, stderr: 0.015, samples: null },
  ]);
});

test("a score both saved and printed is one score, the saved one", async () => {
  const [run] = await judgeFiles({ "eval.log": TABLE, "out/r.json": resultsJson(0.76804) });
  expect(run.scores.filter(({ filter }) => filter === "flexible-extract")).toMatchObject([{ value: 0.76804 }]);
});

test.each([
  ["one task on 0–100", ["gsm8k|exact_match|0.8800|0.0090", "squad|em|61.0000|1.0000"], [0.88, 0.61]],
  [
    "most tasks on 0–100",
    ["gsm8k|exact_match|0.8800|0.0090", "a|em|61.0000|1.0000", "b|em|40.0000|1.0000"],
    [0.88, 0.61, 0.4],
  ],
  ["a score under 1% among percentages", ["gsm8k|exact_match|0.61|0.21", "a|em|61.00|1.00"], [0.0061, 0.61]],
  ["the same with no standard error", ["gsm8k|acc|0.61|N/A", "a|acc|61.00|N/A"], [0.0061, 0.61]],
])("a table with %s gives each score its own scale", async (_name, rows, values) => {
  const lines = rows.map((row) => `|${row.replace("|", "|1|").replace(/\|([^|]+)$/, "|±|$1")}|`);
  const run = await runOf(["|Tasks|Version|Metric|Value| |Stderr|", ...lines, ""].join("\n"));
  expect(run.scores.map(({ value }) => value)).toEqual(values);
});
