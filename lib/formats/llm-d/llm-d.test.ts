import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { edited } from "@/lib/formats/testing/edit";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles, readContent } from "@/lib/services/ingest/testing/judge-files";

const [OF_GUIDELLM, OF_INFERENCE_PERF] = ["0.1", "0.2"].map((version) => FIXTURES[`llm-d-report.v${version}.yaml`]);
const STAGE = "inference-perf-stage.v0.7.json";
const runOf = async (report: string) => (await judgeFiles({ "report.yaml": report }))[0];

test("a report of 0.2 gives the load and the deployment, as YAML or as JSON", async () => {
  for (const report of [OF_INFERENCE_PERF, JSON.stringify(parse(OF_INFERENCE_PERF))])
    expect(await runOf(report)).toMatchObject({
      verdict: "pass",
      loadTool: "inference-perf",
      model: "Tiny-1B",
      hardware: "H200",
      topology: "ctx2xtp1-gen1xtp4",
      gpus: 6,
      requestRate: 2,
      osl: 11,
      startedAt: "2026-05-28T20:26:40.000Z",
      requests: { ok: 4, errored: 0 },
      metrics: { "e2e.mean": 1250, "e2e.p99.9": 1500, "ttft.mean": 250, "tpot.mean": 100, output_throughput: 17.6 },
    });
});

test("a report of GuideLLM has GuideLLM's meanings, whatever its labels say", async () => {
  const run = await runOf(OF_GUIDELLM);
  expect(run).toMatchObject({
    verdict: "pass",
    loadTool: "guidellm",
    concurrency: 1,
    isl: 16,
    topology: "tp2",
    gpus: 4,
  });
  expect(run).toMatchObject({ requests: { ok: 2, unanswered: 1 }, metrics: { "e2e.mean": 1750, "tpot.mean": 150 } });
  expect(run.metrics["chunk_latency.mean"]).toBeUndefined();
});

test("a report of GuideLLM whose users mostly went unanswered is no pass", async () => {
  const run = await runOf(OF_GUIDELLM.replace("requests_per_sec: 0.5", "requests_per_sec: 0.02"));
  expect([run.verdict, run.summary]).toEqual(["invalid", expect.stringContaining("may have stopped answering")]);
});

test("reports of a load, beside its file or in another folder, are its one run and add the deployment", async () => {
  const runs = await judgeFiles({
    "results/stage_0_lifecycle_metrics.json": edited(STAGE, { "successes.latency.request_latency.mean": 1.26 }),
    "results/stage_1_lifecycle_metrics.json": FIXTURES[STAGE],
    "results/benchmark_report_v0.2,_stage_1_lifecycle_metrics.json.yaml": OF_INFERENCE_PERF,
    "analysis/benchmark_report_v0.2.1,_stage_1_lifecycle_metrics.json.yaml": OF_INFERENCE_PERF.replace(
      "'0.2'",
      "0.2.1",
    ),
  });
  expect(runs).toMatchObject([{ gpus: null }, { verdict: "pass", gpus: 6, metrics: { total_throughput: 43.2 } }]);
  const ofGuidellm = await judgeFiles({ "results.json": FIXTURES["guidellm-json.v0.8.json"], "r.yaml": OF_GUIDELLM });
  expect(ofGuidellm).toMatchObject([{ gpus: 4 }]);
});

test("a restart that llm-d saw makes the run invalid, whichever file its numbers come from", async () => {
  const report = parse(OF_INFERENCE_PERF);
  report.results.component_health = [{ component_label: "decode", total_restarts: 1 }];
  const runs = await judgeFiles({
    "stage_1_lifecycle_metrics.json": FIXTURES[STAGE],
    "report.yaml": stringify(report),
  });
  expect(runs).toMatchObject([{ verdict: "invalid", summary: expect.stringContaining("decode failed or restarted") }]);
});

test("for vLLM's client, the total of 0.1 is of successes, and the rest of its prompts failed", async () => {
  const report = parse(OF_GUIDELLM);
  report.scenario.load = { name: "vllm-benchmark", args: { num_prompts: 4, max_concurrency: 2, request_rate: "inf" } };
  Object.assign(report.metrics.requests, { failures: undefined, incomplete: undefined });
  expect(await runOf(stringify(report))).toMatchObject({
    verdict: "fail",
    loadTool: "benchmark-serving",
    requests: { ok: 3, errored: 1 },
    metrics: { "tpot.mean": 159, "chunk_latency.mean": 150 },
  });
});

test("megabytes of the servers' metrics do not keep a report from being read", async () => {
  const series = "    - {ts: 2026-05-28T20:26:40Z, value: 0.25}\n".repeat(40_000);
  const report = OF_INFERENCE_PERF.replace("    components:\n", `$&${series}`);
  const name = "benchmark_report_v0.2,_stage_1_lifecycle_metrics.json.yaml";
  expect(await judgeFiles({ [name]: report })).toMatchObject([{ verdict: "pass" }]);
});

test.each([
  ["units: s\n", "units: min\n", 'is in "min"'],
  ["version: '0.2'", "version: '0.3'", "its version is 0.3"],
  ["version: '0.2'", "", "may be cut short"],
  ["failures: 0", "failures: 5", "more requests that did not succeed"],
])("%j as %j is refused", async (from, to, cause) => {
  expect((await readContent(OF_INFERENCE_PERF.replace(from, to))).evidence.damage).toContain(cause);
});
