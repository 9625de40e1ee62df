import { expect, test } from "vitest";
import { edited } from "@/lib/formats/testing/edit";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const [SUMMARY, RESPONSES] = ["llmperf-summary.json", "llmperf-responses.json"];
const runOf = async (changes = {}) => (await judgeFiles({ "x_summary.json": edited(SUMMARY, changes) }))[0];

test("a summary is a run, and its inter-token latency is not TPOT", async () => {
  const run = await runOf();
  expect(run).toMatchObject({
    verdict: "fail",
    loadTool: "llmperf",
    model: "Tiny-1B",
    concurrency: 2,
    isl: 16,
    osl: 11,
  });
  expect(run).toMatchObject({ startedAt: "2026-05-28T20:26:40.000Z", errors: [{ code: 429, count: 1 }] });
  expect([run.requests.ok, run.requests.errored, run.labels]).toEqual([2, 1, { region: "west" }]);
  expect(run.metrics).toEqual({
    duration: 4,
    request_throughput: 0.5,
    output_throughput: 5.5,
    total_throughput: 13.5,
    "e2e.mean": 1750,
    "e2e.std": 350,
    "e2e.p99": 1995,
    "ttft.mean": 250,
    "user_e2e_throughput.mean": 6.4,
    "user_e2e_throughput.min": 5.5,
    "user_e2e_throughput.max": 7.3,
    "input_tokens.mean": 16,
    "output_tokens.mean": 11,
  });
});

test("the individual responses, in whichever folder, add TPOT and the errors' words to their summary's run", async () => {
  const runs = await judgeFiles({
    "summary/a.json": FIXTURES[SUMMARY],
    "summary/b.json": edited(SUMMARY, { results_ttft_s_mean: 0.26 }),
    "individual/a.json": FIXTURES[RESPONSES],
  });
  expect(runs.map(({ metrics }) => metrics["tpot.mean"])).toEqual([150, undefined]);
  expect(runs[0]).toMatchObject({ metrics: { "e2e.std": 350, "tpot.max": 175 }, errors: [{ example: "Slow down" }] });
});

test("the individual responses alone have latencies and counts, and no rate", async () => {
  const [{ requests, metrics }] = await judgeFiles({ "x.json": FIXTURES[RESPONSES] });
  expect([requests.ok, requests.errored, metrics["e2e.mean"], metrics.output_throughput]).toEqual([
    2,
    1,
    1750,
    undefined,
  ]);
});

test("a rate for each user that was counted in chunks is left out", async () => {
  const { metrics } = await runOf({ results_number_output_tokens_mean: 33 });
  expect(metrics["user_e2e_throughput.mean"]).toBeUndefined();
});

test("a load in which everything failed has no metrics, whatever Python wrote for them", async () => {
  const text = edited(SUMMARY, { results_num_completed_requests: 0, results_number_errors: 3 }).replace(
    ":1.75",
    ":NaN",
  );
  expect(await judgeFiles({ text })).toMatchObject([{ verdict: "fail", metrics: {}, requests: { ok: 0, errored: 3 } }]);
});

test("a summary that was saved before it was flattened reads the same", async () => {
  const results = { ttft_s: { mean: 0.25, quantiles: { p99: 0.5 } }, num_completed_requests: 2, number_errors: 0 };
  const runs = await judgeFiles({ text: JSON.stringify({ model: "Tiny-1B", results }) });
  expect(runs).toMatchObject([{ verdict: "pass", metrics: { "ttft.mean": 250, "ttft.p99": 500 } }]);
});
