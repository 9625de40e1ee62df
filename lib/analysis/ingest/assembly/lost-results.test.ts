import { describe, expect, test } from "vitest";
import { CLEAN_LOG, FATAL_LOG, resultsJson, summaryJson } from "@/lib/formats/testing/samples";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const bench = (concurrency, more = {}) =>
  JSON.stringify({
    backend: "openai",
    model_id: "m",
    num_prompts: 50,
    max_concurrency: concurrency,
    duration: 9,
    completed: 50,
    failed: 0,
    output_throughput: 70 + concurrency,
    ...more,
  });
const verdictsOf = async (files, fields = {}) => (await judgeFiles(files, fields)).map(({ verdict }) => verdict);
const OWN_RESULTS = JSON.stringify({ users: 4, ttft_seconds: 0.2, error_rate: 0.5 });

describe("beside a clean log", () => {
  test.each([
    ["out/stats.json", OWN_RESULTS],
    ["requests.csv", "id,ttft,latency\n1,2,3\n"],
    ["locust_stats.csv", "Name,Failure Count,Median Response Time\n/v1,60,300\n"],
    ["k6.json", JSON.stringify({ http_req_failed: 0.6, http_req_duration: 300 })],
    ["driver.log", "mean latency 4 s, throughput 9\n"],
    ["results.parquet", Buffer.alloc(600, 1)],
    ["bench.txt", "Starting main benchmark run...\n 12%|#  | 12/100 [00:03<00:20]\n"],
    ["result.json", ""],
    ["vllm-conc8.json", bench(8).slice(0, 30)],
  ])("%s, which was not read, keeps the run from passing", async (name, content) => {
    const [run] = await judgeFiles({ "server.log": CLEAN_LOG, [name]: content });
    expect(run).toMatchObject({ verdict: "invalid", summary: expect.stringContaining(name) });
  });

  test.each([
    ["bench_command.txt", "bench --percentile-metrics ttft,tpot"],
    ["config.yaml", "goal: latency and throughput\n"],
    ["metrics.txt", "# TYPE ttft histogram\nlatency_sum 4\n"],
    ["nodes.txt", "node7\n"],
    ["NOTES.md", "Last week: Segmentation fault, and TTFT and throughput fell.\n"],
  ])("%s is no result", async (name, content) => {
    expect(await verdictsOf({ "server.log": CLEAN_LOG, [name]: content })).toEqual(["pass"]);
  });

  test("scores do not stand in for a load that was not read", async () => {
    expect(
      await verdictsOf({ "server.log": CLEAN_LOG, "r.json": resultsJson(0.9), "stats.json": OWN_RESULTS }),
    ).toEqual(["invalid"]);
  });
});

describe("beside a load that was read", () => {
  test("a team's own files change nothing", async () => {
    const own = {
      "stats.json": OWN_RESULTS,
      "summary.csv": "",
      "notes.txt": "CUDA out of memory on Monday\n",
      "agg/summary.json": OWN_RESULTS,
      "lm_eval_command.txt": "lm_eval --tasks gsm8k",
    };
    expect(await verdictsOf({ "conc8.json": bench(8), "server.log": CLEAN_LOG, ...own })).toEqual(["pass"]);
  });

  test.each(["", bench(128).slice(0, 40), bench(128).slice(0, -9), '{"error": "timed out"}'])(
    "a sibling that holds %j is a run of its own",
    async (content) => {
      expect(await judgeFiles({ "vllm-conc64.json": bench(64), "vllm-conc128.json": content })).toMatchObject([
        { concurrency: 64, verdict: "pass" },
        { model: "m", concurrency: 128, verdict: "invalid", summary: expect.stringContaining("vllm-conc128.json") },
      ]);
    },
  );

  test("so is an empty namesake in another folder", async () => {
    expect(await verdictsOf({ "new/result.json": bench(8), "old/result.json": "" })).toEqual(["pass", "invalid"]);
  });

  test.each([
    ["lm_eval.txt", ""],
    ["gsm8k.log", "Requesting API: 3%\n"],
    ["eval.txt", "\n"],
  ])("%s with no scores is a lost evaluation", async (name, content) => {
    const files = { "r.json": bench(8), [name]: content };
    expect(await judgeFiles(files)).toMatchObject([{ verdict: "invalid", summary: expect.stringContaining(name) }]);
    expect(await verdictsOf({ ...files, "scores.json": resultsJson(0.9, "m") })).toEqual(["pass"]);
  });
});

describe("a repeat that its tool lists as failed", () => {
  const aggregate = (label) =>
    JSON.stringify({ metadata: { aggregation_type: "confidence", failed_runs: [{ label, error: "exit 9" }] } });
  const good = { "profile_runs/run_0001/s.json": summaryJson(), "aggregate/a.json": aggregate("run_0002") };

  test("is an invalid run of the same case", async () => {
    const [lost, kept] = await judgeFiles(good);
    expect([lost, kept]).toMatchObject([
      {
        verdict: "invalid",
        model: "Tiny-1B",
        concurrency: 8,
        isl: 64,
        summary: "AIPerf says that run_0002 failed: exit 9",
      },
      { verdict: "pass" },
    ]);
  });

  test("is one run with the folder that it left", async () => {
    expect(await verdictsOf({ ...good, "profile_runs/run_0002/s.json": summaryJson({ ok: 3 }) })).toEqual([
      "pass",
      "invalid",
    ]);
  });

  test("is counted once in a sweep, at its own load", async () => {
    const runs = await judgeFiles({
      "profile_runs/trial_0001/concurrency_2/s.json": summaryJson({ concurrency: 2 }),
      "profile_runs/trial_0002/concurrency_2/s.json": summaryJson({ concurrency: 2 }),
      "profile_runs/trial_0001/concurrency_4/s.json": summaryJson({ concurrency: 4 }),
      "aggregate/concurrency_4/a.json": aggregate("trial_0002"),
      "aggregate/sweep_aggregate/a.json": aggregate("trial_0002"),
    });
    expect(runs.map(({ concurrency, verdict }) => `${concurrency} ${verdict}`).sort()).toEqual([
      "2 pass",
      "2 pass",
      "4 invalid",
      "4 pass",
    ]);
  });

  test("in vLLM's sweep stands beside each measured run, once, and no warm-up", async () => {
    const swept = (number) => bench(8, { run_number: number, block_size: 32, random_range_ratio: 0.5 });
    const failure = { run_number: 1, error_type: "OSError", error: "gone", serve_overrides: { block_size: 32 } };
    const runs = await judgeFiles({
      "s/run=0.json": swept(0),
      "s/run=1.failure.json": JSON.stringify(failure),
      "s/summary.json": `[${swept(0)}]`,
      "s/warmup.json": swept(-1),
    });
    expect(runs.map(({ verdict, profile }) => [verdict, profile])).toEqual([
      ["pass", { block_size: 32 }],
      ["invalid", { block_size: 32 }],
    ]);
  });
});

describe("a job's artifacts in folders of their own", () => {
  test.each([
    ["bench_m_conc8", "server_logs_m_conc8"],
    ["m-conc8-results", "m-conc8-logs"],
    ["agentic_m_conc8/aiperf", "logs_m_conc8/results"],
  ])("%s and %s are one run", async (results, logs) => {
    const other = results.replace("8", "16");
    const runs = await judgeFiles({
      [`${results}/r.json`]: bench(8),
      [`${other}/r.json`]: bench(16),
      [`${logs}/server.log`]: FATAL_LOG,
    });
    expect(runs.map(({ concurrency, verdict }) => [concurrency, verdict])).toEqual([
      [8, "fail"],
      [16, "pass"],
    ]);
  });

  test.each(["server_logs_m_conc32", "sglang_m_conc8"])(
    "but %s is another job, which left no results",
    async (logs) => {
      expect((await verdictsOf({ "vllm_m_conc8/r.json": bench(8), [`${logs}/server.log`]: CLEAN_LOG })).sort()).toEqual(
        ["invalid", "pass"],
      );
    },
  );
});

describe("beside a benchmark that was read", () => {
  const BLOCK = `Starting main benchmark run...
============ Serving Benchmark Result ============
Successful requests:                     50
Failed requests:                         0
Benchmark duration (s):                  9.00
${"=".repeat(50)}
`;
  const dated = JSON.stringify({ date: "20260513-210000", endpoint_type: "openai", ...JSON.parse(bench(8)) });

  test.each([
    ["a cut result of any name", { "baseline.json": bench(4), "candidate.json": dated.slice(0, 60) }],
    ["an empty result at an unlimited rate", { "rate4.json": bench(4), "rateinf.json": "" }],
    ["an empty console", { "bench_c4.log": BLOCK, "bench_c8.log": "" }],
    ["a second benchmark that printed nothing", { "bench.log": `${BLOCK}Starting main benchmark run...\n` }],
  ])("%s is a lost result", async (_name, files) => {
    expect(await verdictsOf(files)).toContain("invalid");
  });

  test("a server's empty error stream is no lost log", async () => {
    expect(await verdictsOf({ "r.json": bench(4), "server.log": CLEAN_LOG, "server.err": "" })).toEqual(["pass"]);
  });

  test("a log that names a concurrency is that load's, if each load has one", async () => {
    const loads = { "results/c4/r.json": bench(4), "results/c8/r.json": bench(8), "logs/c8/server.log": FATAL_LOG };
    expect(await verdictsOf({ ...loads, "logs/c4/server.log": CLEAN_LOG })).toEqual(["pass", "fail"]);
    expect(await verdictsOf(loads)).toEqual(["fail", "fail"]);
  });
});
