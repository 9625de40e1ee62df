import { expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const LOG = JSON.parse(FIXTURES["inspect-log.json"]);
const THRESHOLD = { accuracyThreshold: 0.7 };

const log = (changes: object = {}, ofEval: object = {}): string =>
  JSON.stringify({ ...LOG, eval: { ...LOG.eval, ...ofEval }, ...changes }, null, 2);
const START = JSON.stringify({ version: 2, eval: LOG.eval, plan: LOG.plan });
const BROKEN = { status: "error", error: { message: "APIConnectionError('refused')" } };

test("a score has its standard error, and says that it is of part of the data", async () => {
  expect(
    await judgeFiles(
      { upload: log({ stats: { started_at: "2026-05-13T14:00:00-07:00" } }, { task: "inspect_evals/gsm8k" }) },
      THRESHOLD,
    ),
  ).toMatchObject([
    {
      kind: "accuracy",
      verdict: "pass",
      model: "tiny",
      startedAt: "2026-05-13T21:00:00.000Z",
      scores: [
        { task: "gsm8k", filter: "includes", metric: "accuracy", value: 0.75, stderr: 0.25, limit: 4, fullSamples: 8 },
      ],
    },
  ]);
});

test("epochs are not more samples, and each reducer is a score of its own", async () => {
  const metrics = { accuracy: { value: 0.5 }, std: { value: 0.4 } };
  const scores = ["mean", "pass_at_2"].map((reducer) => ({ name: "match", reducer, metrics }));
  const results = { total_samples: 16, completed_samples: 16, scores };
  const [run] = await judgeFiles({ upload: log({ results }, { config: { epochs: 2 } }) });
  expect(run.scores).toEqual(
    ["match", "match pass_at_2"].map((filter) => ({
      task: "words",
      filter,
      metric: "accuracy",
      value: 0.5,
      stderr: null,
      samples: 8,
      fullSamples: 8,
    })),
  );
});

test.each([
  [log(BROKEN), "Inspect says that words ended in an error: APIConnectionError('refused')"],
  [log({ status: "cancelled" }), "Inspect says that words was cancelled"],
  [log({ status: "started" }), "Inspect says that words never finished"],
  [START, "Inspect says that words never finished"],
  [log({ invalidated: true }), "Inspect's log of words is marked as invalid"],
  [log({ results: null }), "Inspect did not score words"],
])("a log that did not succeed has no score (%#)", async (upload, summary) => {
  expect(await judgeFiles({ upload }, THRESHOLD)).toMatchObject([
    { kind: "accuracy", verdict: "invalid", summary, scores: [{ value: null }] },
  ]);
});

test("a retry stands for the attempt that failed, and another model's failure is its own", async () => {
  const files = {
    "1.json": log(BROKEN),
    "2.eval/_journal/start.json": START,
    "2.eval/header.json": log(),
    "2.eval/samples.jsonl": '{"id": 1, "epoch": 1, "input": "CUDA out of memory: latency or throughput?"}\n',
    "3.json": log(BROKEN, { task_id: "other", model: "vllm/acme/Big-9B" }),
    "logs.json": JSON.stringify({ "2.eval": LOG }),
  };
  const runs = await judgeFiles(files, THRESHOLD);
  expect(runs.map(({ model, verdict, scores }) => [model, verdict, scores.length])).toEqual([
    ["tiny", "pass", 1],
    ["Big-9B", "invalid", 1],
  ]);
});

test("a large log is read from its beginning, and is damaged if it is cut among its samples", async () => {
  const upload = log({ samples: Array(3000).fill({ id: 1, epoch: 1, input: "word ".repeat(100) }) });
  expect(await judgeFiles({ upload }, THRESHOLD)).toMatchObject([{ verdict: "pass" }]);
  expect(await judgeFiles({ upload: upload.slice(0, -9000) }, THRESHOLD)).toEqual([]);
});
