import { expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const SUMMARY = FIXTURES["evalscope-summary.v1.14.json"];
const PERCENTILES = FIXTURES["evalscope-percentiles.v1.14.json"];
const ARGUMENTS = FIXTURES["evalscope-arguments.json"];
const REPORT = FIXTURES["evalscope-report.v2.json"];

const changed = (text: string, changes: object): string => JSON.stringify({ ...JSON.parse(text), ...changes });
const loadPoint = (folder: string, summary = SUMMARY, percentiles = PERCENTILES) => ({
  [`${folder}/benchmark_summary.json`]: summary,
  [`${folder}/benchmark_percentile.json`]: percentiles,
  [`${folder}/benchmark_args.json`]: ARGUMENTS,
  [`${folder}/benchmark_data.db`]: Buffer.alloc(64),
});

test("a load's three files are one run, in which ITL is not TPOT", async () => {
  expect(await judgeFiles(loadPoint("parallel_2_number_12"))).toMatchObject([
    {
      verdict: "pass",
      loadTool: "evalscope",
      model: "Tiny-1B",
      concurrency: 2,
      requestRate: null,
      isl: 1024,
      osl: 16,
      streaming: true,
      requests: { planned: 12, ok: 12, errored: 0 },
      metrics: {
        output_throughput: 176.0683,
        "e2e.mean": 173,
        "e2e.min": 140.7,
        "ttft.mean": 68.12,
        "ttft.min": 48.699,
        "tpot.mean": 6.99,
        "chunk_latency.mean": 12.71,
        "user_throughput.min": 107.1254,
        "user_e2e_throughput.min": 72.897,
      },
    },
  ]);
});

test("the labels in seconds, and the model from the folder", async () => {
  const [run] = await judgeFiles({ "20260513_210000/Tiny-1B/summary.json": FIXTURES["evalscope-summary.v1.4.json"] });
  expect(run).toMatchObject({ model: "Tiny-1B", metrics: { "ttft.mean": 40.1, "tpot.mean": 5.9, "e2e.mean": 128.2 } });
});

const withPackages = (tpot: number): string =>
  JSON.stringify({
    "Number of concurrency": 8,
    "Total requests": 12,
    "Succeed requests": 12,
    "Failed requests": 0,
    "Throughput(average tokens/s)": 270,
    "Average latency (s)": 3,
    "Average time to first token (s)": 1,
    "Average time per output token (s)": tpot,
    "Average output tokens per request": 101,
    "Average package per request": 50,
  });

test.each([
  ["the run's time over all tokens", 0.0037, undefined],
  ["a request's time with its first token", 0.0297, undefined],
  ["the gap between chunks", 0.04, undefined],
  ["ours", 0.0198, 19.8],
])("an early TPOT that is %s", async (_meaning, seconds, kept) => {
  const percentiles = JSON.stringify([{ Percentiles: "50%", "ITL (s)": 0.04, "TPOT (s)": seconds }]);
  const [{ metrics }] = await judgeFiles(loadPoint("a", withPackages(seconds), percentiles));
  expect([metrics["tpot.mean"], metrics["tpot.p50"], metrics.output_throughput]).toEqual([kept, kept, 270]);
});

test("the first percentiles' TPOT is the gap between chunks", async () => {
  const percentiles = JSON.stringify([{ Percentile: "50%", "TPOT (s)": 0.04 }]);
  const [{ metrics }] = await judgeFiles(loadPoint("a", withPackages(0.02), percentiles));
  expect([metrics["tpot.p50"], metrics["chunk_latency.p50"]]).toEqual([undefined, 40]);
});

test("without streaming, its TTFT is the whole latency and is left out", async () => {
  const [{ metrics }] = await judgeFiles(loadPoint("a", changed(SUMMARY, { "Avg TTFT (ms)": 173.02 })));
  expect(Object.keys(metrics).filter((key) => /ttft|tpot|chunk/.test(key))).toEqual([]);
});

test("a sweep: failures, a load that ended early, and one that left only its database", async () => {
  const nothing = { "Success Requests": 0, "Failed Requests": 12, "Avg Latency (s)": -1, "Avg TTFT (ms)": -1000 };
  const runs = await judgeFiles({
    ...loadPoint("parallel_2"),
    ...loadPoint("parallel_4", changed(SUMMARY, nothing)),
    ...loadPoint("parallel_8", changed(SUMMARY, { "Success Requests": 5, "Total Requests": 5 })),
    "parallel_16/benchmark_data.db": Buffer.alloc(64),
  });
  expect(runs.map(({ verdict }) => verdict)).toEqual(["pass", "fail", "invalid", "invalid"]);
});

test("an embedding has no output, and that is no failure", async () => {
  const embedding = { "Avg Output Tokens": 0, "Output Throughput (tok/s)": 0, "Input Throughput (tok/s)": 900 };
  expect(await judgeFiles({ upload: changed(SUMMARY, embedding) })).toMatchObject([{ verdict: "pass" }]);
});

test("percentiles that came under one name go to no load, since they may be another's", async () => {
  const runs = await judgeFiles({
    "benchmark_summary.json": SUMMARY,
    "benchmark_summary (2).json": changed(SUMMARY, { Concurrency: 4 }),
    "benchmark_percentile.json": PERCENTILES,
    "benchmark_percentile (2).json": PERCENTILES,
  });
  expect(runs.map(({ metrics }) => metrics["e2e.p99"])).toEqual([undefined, undefined]);
});

test("both schemas of report are one model's run, and predictions are no load", async () => {
  const files = {
    "reports/Tiny-1B/general_mcq.json": REPORT,
    "reports/Tiny-1B/gsm8k.json": FIXTURES["evalscope-report.v1.json"],
    "predictions/Tiny-1B/gsm8k_main.jsonl": '{"index": 0, "model_output": {"latency": 1, "ttft": 0.1}}\n',
  };
  expect(await judgeFiles(files, { accuracyThreshold: 0.7 })).toMatchObject([
    {
      kind: "accuracy",
      model: "Tiny-1B",
      verdict: "pass",
      scores: [
        { task: "general_mcq", metric: "accuracy", value: 0.7, samples: 10 },
        { task: "gsm8k", metric: "mean_acc", value: 0.75, stderr: null, samples: 40 },
      ],
    },
  ]);
});

test("a report that calls itself incomplete does not pass", async () => {
  const upload = changed(REPORT, { execution_summary: { requested: 10, succeeded: 8, incomplete: true } });
  expect(await judgeFiles({ upload }, { accuracyThreshold: 0.5 })).toMatchObject([
    { verdict: "invalid", summary: expect.stringContaining("8 of 10 samples succeeded") },
  ]);
});

test("a team's own lines that share a report's keys do no harm", async () => {
  const lines = '{"dataset_name": "a", "model_name": "b", "metrics": {}, "num": 1}\n'.repeat(2);
  expect(await judgeFiles({ ...loadPoint("a"), "a/own.jsonl": lines })).toMatchObject([{ verdict: "pass" }]);
});

test.each([
  [{ max_tokens: [10, 30] }, [1024, 20]],
  [{ dataset: "openqa", max_tokens: 2048 }, [20, 16]],
])("the lengths are set only for random prompts, and are otherwise measured: %j", async (settings, wanted) => {
  const [{ isl, osl }] = await judgeFiles({ ...loadPoint("a"), "a/benchmark_args.json": changed(ARGUMENTS, settings) });
  expect([isl, osl]).toEqual(wanted);
});

test("in a study, a sweep's folders say no more than its loads, so it is one curve", async () => {
  const files = {
    ...loadPoint("parallel_2_number_12"),
    ...loadPoint("parallel_4_number_24", changed(SUMMARY, { Concurrency: 4 })),
  };
  expect(await judgeFiles(files, { study: "sweep" })).toMatchObject([
    { source: "parallel_2_number_12", variant: null },
    { source: "parallel_4_number_24", variant: null },
  ]);
});
