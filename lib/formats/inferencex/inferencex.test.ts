import { expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { FATAL_LOG, summaryJson } from "@/lib/formats/testing/samples";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const FIXED = FIXTURES["inferencex-aggregate.fixed.json"];
const AGENTIC = FIXTURES["inferencex-aggregate.agentic.json"];
const [fixed] = JSON.parse(FIXED);
const agentic = JSON.parse(AGENTIC);

test("fixed lengths: seconds, rates for each GPU, and output for each decode GPU", async () => {
  const runs = await judgeFiles({ "agg_bmk.json": FIXED });
  expect(runs).toMatchObject([
    {
      loadTool: "inferencex",
      model: "Tiny-1B",
      hardware: "B200",
      topology: "tp4",
      variant: null,
      isl: 8192,
      concurrency: 16,
      metrics: { output_throughput: 800, total_throughput: 7200, "ttft.p50": 200, "chunk_latency.mean": 50 },
    },
    {
      gpus: 12,
      topology: "ctx2xtp2-gen1xtp8-ep8-dp",
      framework: "dynamo-trtllm",
      variant: "mtp",
      metrics: { output_throughput: 6000, output_throughput_per_gpu: 500, total_throughput_per_gpu: 1000 },
    },
  ]);
  // One over the 99th percentile of TPOT is the slowest 1%, and one over its mean is no mean.
  const speeds = Object.entries(runs[0].metrics).filter(([key]) => key.startsWith("user_"));
  expect(Object.fromEntries(speeds)).toEqual({ "user_throughput.p50": 62.5, "user_throughput.p1": 25 });
});

test("a flat agentic row's ITL is TPOT, and its two counts prove no absence of errors", async () => {
  const [run] = await judgeFiles({ upload: AGENTIC });
  expect(run).toMatchObject({
    verdict: "unjudged",
    variant: "agentic-offload-cpu",
    requests: { ok: 20, errored: null },
    metrics: { "tpot.mean": 20, "user_throughput.p90": 90, request_throughput: 16, output_throughput_per_gpu: 256 },
  });
  expect(run.metrics["chunk_latency.mean"]).toBeUndefined();
});

test("a nested row's total includes its warm-up", async () => {
  expect(await judgeFiles({ upload: FIXTURES["inferencex-aggregate.nested.json"] })).toMatchObject([
    {
      verdict: "pass",
      variant: "agentic-offload-dram-lmcache",
      requests: { ok: 98, errored: 2 },
      metrics: { "ttft.mean": 750, "user_throughput.p10": 25, output_throughput: 400, "input_tokens.mean": 64_000 },
    },
  ]);
});

test("the earliest agentic row has other names", async () => {
  const { conc, mean_e2el, mean_tpot: _tpot, offloading: _offloading, ...row } = agentic;
  const upload = JSON.stringify({ ...row, users: conc, mean_ttlt: mean_e2el, offload_mode: "on" });
  expect(await judgeFiles({ upload })).toMatchObject([
    { concurrency: 8, variant: "agentic-offload-on", metrics: { "e2e.mean": 500, "tpot.mean": 20 } },
  ]);
});

test("rows that differ are different cases, in one file or in several", async () => {
  const rows = [{}, { offloading: "none" }, { spec_decoding: "mtp" }, { dcp_size: 2 }].map((change) =>
    JSON.stringify({ ...agentic, ...change }),
  );
  const others = [{ hw: "b200-west" }, { recipe_fingerprint: "ab12" }].map((each) =>
    JSON.stringify({ ...agentic, ...each }),
  );
  const variants = async (files) => new Set((await judgeFiles(files)).map(({ variant }) => variant)).size;
  expect(await variants(Object.fromEntries(rows.map((row, at) => [`${"abcd"[at]}.json`, row])))).toBe(4);
  expect(await variants({ upload: `[${[...rows, ...others]}]` })).toBe(6);
});

test("a row joins the AIPerf run that it was made from, whose errors count", async () => {
  const runs = await judgeFiles({
    "agentic_job/aiperf_artifacts/profile_export_aiperf.json": summaryJson({ errored: 5 }),
    "bmk_agentic_job/job.json": AGENTIC,
    "results_bmk/agg_bmk.json": JSON.stringify([agentic, { ...agentic, mean_e2el: 0.501, offloading: "none" }]),
  });
  expect(runs).toMatchObject([
    { loadTool: "aiperf", hardware: "B200", variant: "agentic-offload-cpu", verdict: "fail", requests: { errored: 5 } },
    { loadTool: "inferencex", variant: "agentic" },
  ]);
});

test("a row joins benchmark_serving's result, and gives it the lengths", async () => {
  const result = { num_prompts: 9, completed: 9, duration: 4, max_concurrency: 16, mean_ttft_ms: 250 };
  expect(await judgeFiles({ "job.json": JSON.stringify(result), "agg_job.json": JSON.stringify(fixed) })).toMatchObject(
    [{ verdict: "pass", isl: 8192, gpus: 4, requests: { ok: 9 } }],
  );
});

test("a row takes the logs of its own job", async () => {
  const runs = await judgeFiles({
    "agentic_conc8/server.log": FATAL_LOG,
    "bmk_agentic_conc8/row.json": AGENTIC,
    "bmk_agentic_conc16/row.json": JSON.stringify({ ...agentic, conc: 16 }),
  });
  expect(runs.map(({ verdict }) => verdict)).toEqual(["fail", "unjudged"]);
});
