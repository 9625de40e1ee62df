import { pickBy } from "es-toolkit";
import { expect, test } from "vitest";
import { edited } from "@/lib/formats/testing/edit";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const STAGE = "inference-perf-stage.v0.7.json";
const STAGE_FILE = "reports/stage_1_lifecycle_metrics.json";
const SIDE_FILES = {
  "reports/config.yaml": FIXTURES["inference-perf-config.yaml"],
  "reports/summary_lifecycle_metrics.json": FIXTURES["inference-perf-summary.json"],
  "reports/stage_1_prometheus_metrics.json": FIXTURES["inference-perf-side-file.prometheus.json"],
  "reports/adapter_sql_stage_1_lifecycle_metrics.json": FIXTURES[STAGE],
  "reports/per_request_lifecycle_metrics.json": FIXTURES["inference-perf-requests.json"],
  "reports/validation.json": FIXTURES["inference-perf-validation.json"],
};

const alone = async (changes = {}) => (await judgeFiles({ [STAGE_FILE]: edited(STAGE, changes) }))[0];
const inFolder = (changes = {}, others = {}) =>
  judgeFiles({ ...SIDE_FILES, [STAGE_FILE]: edited(STAGE, changes), ...others });
const counting = (ok: number, failed: number) => ({
  "load_summary.count": ok + failed,
  "successes.count": ok,
  "failures.count": failed,
});

test("a folder is a run for each stage, with the model, lengths and plan of its config", async () => {
  const runs = await inFolder();
  expect(runs).toMatchObject([
    {
      verdict: "pass",
      loadTool: "inference-perf",
      model: "Tiny-1B",
      isl: 16,
      osl: 11,
      requestRate: 2,
      concurrency: null,
    },
  ]);
  expect(runs[0].requests).toEqual({ planned: 4, ok: 4, errored: 0, cancelled: 0, missing: 0 });
  expect(runs[0].metrics).toEqual({
    duration: 2.5,
    request_throughput: 1.6,
    output_throughput: 17.6,
    total_throughput: 43.2,
    "e2e.mean": 1250,
    "e2e.p50": 1200,
    "e2e.p99.9": 1500,
    "e2e.max": 1500,
    "ttft.mean": 250,
    "tpot.mean": 100,
    "chunk_latency.mean": 100,
    "chunk_latency.max": 125,
    "input_tokens.mean": 16,
    "output_tokens.mean": 11,
  });
});

test("a config that was only an input says nothing of the results beside it", async () => {
  const files = { [STAGE_FILE]: FIXTURES[STAGE], "reports/other.yml": FIXTURES["inference-perf-config.yaml"] };
  expect(await judgeFiles(files)).toMatchObject([{ model: null, verdict: "pass" }]);
});

test("a stage's own config prevails over one above it", async () => {
  const above = { "z/config.yaml": FIXTURES["inference-perf-config.yaml"].replace("Tiny", "Other") };
  const own = {
    "z/a/config.yaml": FIXTURES["inference-perf-config.yaml"],
    "z/a/stage_5_lifecycle_metrics.json": FIXTURES[STAGE],
  };
  expect(await judgeFiles({ ...above, ...own })).toMatchObject([{ model: "Tiny-1B" }]);
});

test("a stage that sent fewer requests than its config plans is invalid", async () => {
  expect(await inFolder(counting(3, 0))).toMatchObject([{ verdict: "invalid", requests: { missing: 1 } }]);
});

test("a stage at a fixed concurrency has no rate: that number is its size", async () => {
  const run = await alone({ "load_summary.concurrency": 2, "load_summary.requested_rate": 4 });
  expect(run).toMatchObject({ concurrency: 2, requestRate: null, requests: { planned: 4 } });
});

test("stages that name no load stay apart", async () => {
  expect(await alone({ "load_summary.requested_rate": undefined })).toMatchObject({ variant: "stage-1" });
});

test("the summary is no run, and a clean log beside it is no pass", async () => {
  expect(await judgeFiles(SIDE_FILES)).toEqual([]);
  const runs = await judgeFiles({ ...SIDE_FILES, "server.log": "INFO:     Application startup complete.\n" });
  expect(runs).toMatchObject([
    { verdict: "invalid", summary: expect.stringContaining("stage_N_lifecycle_metrics.json") },
  ]);
});

test("an error in the tool's own validation makes that stage invalid", async () => {
  const errors = [{ check: "per_stage.load", message: "achieved_rate is negative" }];
  const about = (file: string) => ({
    "reports/validation.json": edited("inference-perf-validation.json", { reports: { [file]: { errors } } }),
  });
  expect(await inFolder({}, about("stage_1_lifecycle_metrics.json"))).toMatchObject([
    { verdict: "invalid", summary: expect.stringContaining("achieved_rate is negative") },
  ]);
  expect(await inFolder({}, about("stage_0_lifecycle_metrics.json"))).toMatchObject([{ verdict: "pass" }]);
});

test.each([
  ["blank lines as tokens", { mean: 0.05, p25: 0.00001 }, { "tpot.mean": 100 }, ["blank lines"]],
  ["chunks, at odds with its tokens", { mean: 0.2, p25: 0.2 }, { "tpot.mean": 200, "tpot.p25": 200 }, ["each chunk"]],
  ["one more chunk than tokens", { mean: 0.091, p25: 0.09 }, { "tpot.mean": 91, "tpot.p25": 90 }, []],
])("an old version that counted %s", async (_what, written, tpot, told) => {
  const { metrics, warnings } = await alone({
    "successes.token_count_mismatches": undefined,
    "successes.latency.time_per_output_token": written,
    "successes.latency.inter_token_latency": written,
  });
  expect(pickBy(metrics, (_value, key) => String(key).startsWith("tpot"))).toEqual(tpot);
  expect("chunk_latency.mean" in metrics).toBe("tpot.p25" in tpot);
  expect(warnings.flatMap((warning) => /blank lines|each chunk/.exec(warning) ?? [])).toEqual(told);
});

const timeouts = (count: number) => ({
  "failures.by_label": { Timeout: { count, messages: [{ message: "Request timed out" }] } },
});

test("a few timeouts within the error rate fail a stage if they are all that came at its end", async () => {
  const lasting = (seconds: number) =>
    alone({ ...counting(196, 4), ...timeouts(4), "load_summary.send_duration": 400, benchmark_time_seconds: seconds });
  expect((await lasting(700)).summary).toMatch(/stopped answering.*4 requests timed out/);
  expect(await lasting(401)).toMatchObject({ verdict: "pass", errors: [{ type: "Timeout", count: 4 }] });
});

test("a stage finds its own requests among those of all stages", async () => {
  const requests = (end: number, error: unknown) =>
    [
      { start_time: 400, end_time: 401, error: null },
      { start_time: 510, end_time: 511, error: null },
      ...[510.5, 511.2, 511.5].map((start_time) => ({ start_time, end_time: end, error })),
    ].map((request) => ({ ...request, info: {} }));
  const livenessOf = async (end: number) => {
    const others = {
      "reports/per_request_lifecycle_metrics.json": JSON.stringify(requests(end, { error_type: "TimeoutError" })),
    };
    return (await inFolder(counting(1, 3), others))[0].gates.find(({ name }) => name === "liveness");
  };
  expect((await livenessOf(540)).reason).toMatch(/stopped answering at 1 s: all 3 requests/);
  expect((await livenessOf(512)).status).toBe("pass");
});

test("its console, with its config and a failed request's traceback, is a client's log", async () => {
  const logged = (level: string, text: string) =>
    `2026-05-28 20:26:40,221 - inference_perf.client.modelserver.openai_client - ${level} - ${text}`;
  const printed = [
    logged("INFO", "Benchmarking with the following config:"),
    FIXTURES["inference-perf-config.yaml"],
    logged("ERROR", "Request timed out:"),
    "Traceback (most recent call last):",
    '  File "/venv/lib/python3.12/site-packages/aiohttp/streams.py", line 716, in read',
    "asyncio.exceptions.CancelledError",
    "",
  ].join("\n");
  expect(await inFolder({}, { "stdout.log": printed })).toMatchObject([
    { verdict: "pass", logs: [{ source: "client" }] },
  ]);
});
