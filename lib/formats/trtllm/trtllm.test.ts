import { expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles, readContent } from "@/lib/services/ingest/testing/judge-files";

test("a disaggregated config counts every worker's GPUs, and a section replaces whole keys", async () => {
  const { config } = (await readContent(FIXTURES["trtllm-config.disaggregated.yaml"])).evidence;
  expect(config).toMatchObject({ topology: "ctx4xtp1-gen1xtp4", gpus: 8 });
  expect(config.profile).toMatchObject({
    "context_servers.kv_cache_config.dtype": "fp8",
    "generation_servers.max_seq_len": 49152,
    "generation_servers.kv_cache_config.free_gpu_memory_fraction": 0.8,
  });
  expect(Object.keys(config.profile).join()).not.toMatch(/generation_servers.kv_cache_config.dtype|hostname/);
});

test.each([
  ["tensor_parallel_size: 4\npipeline_parallel_size: 2\nmoe_expert_parallel_size: 4\n", "tp4-pp2-ep4", 8],
  ["max_batch_size: 64\n", undefined, undefined],
  ["context_servers:\n  num_instances: 2\n  urls: [a, b]\ngeneration_servers:\n  urls: [c]\n", undefined, undefined],
])("a config gives a size only where it states one: %j", async (text, topology, gpus) => {
  const { config } = (await readContent(text)).evidence;
  expect([config.topology, config.gpus]).toEqual([topology, gpus]);
});

test("trtllm-bench's text and JSON give the same run, with throughput for the whole deployment", async () => {
  const [text, json] = [FIXTURES["trtllm-bench-text.txt"], FIXTURES["trtllm-bench-json.json"]];
  const metrics = {
    output_throughput: 7680,
    output_throughput_per_gpu: 3840,
    total_throughput: 11520,
    duration: 10,
    "e2e.p50": 4000.25,
  };
  for (const files of [{ text }, { json }, { text, json }])
    expect(await judgeFiles(files)).toMatchObject([
      { model: "Tiny-1B", gpus: 2, precision: "fp8", isl: 128, osl: 256, metrics },
    ]);
  expect(await judgeFiles({ text, json })).toMatchObject([{ concurrency: 128 }]);
});

test("in 0.16's report, Token Throughput is output only", async () => {
  const old = FIXTURES["trtllm-bench-text.txt"].replace(/Total Token.*\n/, "").replace("Total Output", "Token");
  const [{ metrics }] = await judgeFiles({ old });
  expect([metrics.output_throughput, metrics.total_throughput]).toEqual([7680, undefined]);
});

test("the perf CSV has a row for each metric, and a run for each test", async () => {
  const csv = FIXTURES["trtllm-perf-csv.csv"];
  expect(await judgeFiles({ csv })).toMatchObject([
    {
      model: "tiny_1b",
      gpus: 2,
      concurrency: 64,
      osl: 256,
      metrics: { output_throughput: 7744.75, duration: 10.0005 },
    },
  ]);
  expect((await judgeFiles({ csv: csv.replace(",valid,", ",failed,") }))[0].verdict).toBe("fail");
});

test("the perf CSV is read under tidied headers, and names a metric that it leaves out", async () => {
  const csv = FIXTURES["trtllm-perf-csv.csv"].replace(/.*/, (header) => header.replaceAll("_", " "));
  const [run] = await judgeFiles({ csv: csv.replace(",SEQ_THROUGHPUT", ",FAN_SPEED") });
  expect([run.model, run.warnings.join()]).toEqual(["tiny_1b", expect.stringContaining("left out: FAN_SPEED")]);
});

test("a trial that the A/B driver found invalid says why", async () => {
  expect(await judgeFiles({ upload: FIXTURES["ab-trial-result.json"] })).toMatchObject([
    {
      arm: "treatment",
      verdict: "invalid",
      summary: expect.stringContaining("leftover processes"),
      requests: { ok: 88, cancelled: 10, errored: 2 },
    },
  ]);
});

test("the harness's own lines give counts, and scores before and after", async () => {
  const log = `[aiperf-gate] non-cancellation errors: 3/900 (0.33%), cancelled: 100, decode failures: 0
Baseline accuracy: 0.8000\nPost-stress accuracy: 0.7550\n`;
  expect(await judgeFiles({ log })).toMatchObject([
    {
      verdict: "fail",
      requests: { ok: 897, errored: 3, cancelled: 100 },
      scores: [
        { phase: "before", value: 0.8 },
        { phase: "after", value: 0.755 },
      ],
    },
  ]);
});

test.each([
  ["is killed", "t.py::test_two ", "invalid"],
  ["is interrupted", "t.py::test_two \n\n!!!!! KeyboardInterrupt !!!!!\n=== 1 passed in 0.38s ===\n", "invalid"],
  ["prints, and passes", "t.py::test_two loading\nPASSED\n\n=== 2 passed in 0.38s ===\n", undefined],
  ["is expected to fail", "t.py::test_two XFAIL (a bug)   [100%]\n", undefined],
])("pytest's console, where the second test %s", async (_what, rest, verdict) => {
  const runs = await judgeFiles({ log: `t.py::test_one PASSED   [ 50%]\n${rest}` });
  expect(runs.map((run) => run.verdict)).toEqual(verdict ? ["pass", verdict] : ["pass"]);
});

test("pytest-xdist's results are read, with or without its percentages", async () => {
  const output = [
    "t.py::a ",
    "t.py::b[x y] ",
    "t.py::c",
    "[gw1] [ 33%] FAILED t.py::b[x y] ",
    "[gw0] PASSED t.py::a ",
    "[gw0] [100%] SKIPPED t.py::c",
    "",
  ];
  const { tests } = (await readContent(output.join("\n"))).evidence;
  expect(tests.map(({ test, outcome }) => `${test} ${outcome}`)).toEqual([
    "t.py::b[x y] failed",
    "t.py::a passed",
    "t.py::c skipped",
  ]);
});

const reportAt = (mean: number, requests: number): string =>
  JSON.stringify({
    engine: {},
    world_info: { max_batch_size: 2048 },
    request_info: { num_requests: requests, avg_num_concurrent_requests: mean },
    streaming_metrics: { token_output_speed_tok_s: 75, gen_tps_percentiles: { p50: 70 } },
  });

test.each([
  [0.998, 10, 1],
  [2.97, 30, 3],
  [47.1, 480, 48],
  [246.2, 2560, 256],
  [252.9, 2560, 256],
  [98.5, 1000, 100],
  [61.3, 1000, 64],
  [7.9, 8, 8],
  [5230, 10_000, null],
])("a mean of %d in flight over %d requests is a concurrency of %s", async (mean, requests, concurrency) => {
  expect(await judgeFiles({ upload: reportAt(mean, requests) })).toMatchObject([
    { concurrency, metrics: { "user_throughput.mean": 75, "user_throughput.p50": 70 } },
  ]);
});

test("a concurrency that is named or given is taken with no guess", async () => {
  const runs = [
    ...(await judgeFiles({ "conc250.json": reportAt(247, 2560) })),
    ...(await judgeFiles({ upload: reportAt(247, 2560) }, { concurrency: 250 })),
  ];
  for (const run of runs) expect([run.concurrency, /concurrency/.test(run.warnings.join())]).toEqual([250, false]);
});

test("trtllm-bench's printed report has both too", async () => {
  const printed = FIXTURES["trtllm-bench-text.txt"]
    .replace(/^Number of concurrent requests.*\n/m, "")
    .replace(/^Number of requests.*$/m, "Number of requests: 640\nNumber of concurrent requests:  63.2110")
    .replace(/^Total Latency.*$/m, "$&\nPer User Output Speed (tps/user):   75.5000");
  expect(await judgeFiles({ upload: printed })).toMatchObject([
    { concurrency: 64, metrics: { "user_throughput.mean": 75.5 } },
  ]);
});
