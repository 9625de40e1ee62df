import { expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles, readContent } from "@/lib/services/ingest/testing/judge-files";

const VLLM = FIXTURES["benchmark-serving-json.vllm.json"];
const CONSOLE = FIXTURES["benchmark-serving-console.two-clients.txt"];

test("vLLM's file: ITL is not TPOT, a peak is not the concurrency, and the rest of the prompts are errors", async () => {
  expect(await judgeFiles({ upload: VLLM })).toMatchObject([
    {
      model: "Tiny-1B",
      concurrency: 16,
      requestRate: null,
      verdict: "fail",
      requests: { planned: 100, ok: 90, errored: 10 },
      metrics: {
        "tpot.mean": 32.7,
        "chunk_latency.mean": 109.3,
        "ttft.p50": 60,
        "e2e.p99.9": 7000,
        goodput: 4,
        total_throughput: 1350,
      },
    },
  ]);
});

test("an array and appended objects give a run each", async () => {
  const other = VLLM.replace('"max_concurrency": 16', '"max_concurrency": 32');
  for (const upload of [`[${VLLM},${other}]`, VLLM.trim() + other])
    expect((await judgeFiles({ upload })).map((run) => run.concurrency)).toEqual([16, 32]);
});

test("SGLang's lines: bare Infinity and NaN, and a measured concurrency that is not the setting", async () => {
  const runs = await judgeFiles({ upload: FIXTURES["benchmark-serving-json.sglang.jsonl"] });
  expect(runs).toMatchObject([
    {
      model: "Tiny-1B",
      concurrency: 8,
      requestRate: null,
      isl: 1000,
      osl: 200,
      metrics: { "e2e.mean": 1900, total_throughput: 4800 },
    },
    { model: null, concurrency: null, requestRate: 4, verdict: "unjudged", requests: { ok: 44, errored: null } },
  ]);
  expect(runs[0].metrics["ttft.std"]).toBeUndefined();
});

test("a run in which everything failed has no latency", async () => {
  const [run] = await judgeFiles({
    upload: VLLM.replace('"completed": 90', '"completed": 0').replace(/_ms": [\d.]+/g, '_ms": 0'),
  });
  expect([run.verdict, run.metrics]).toEqual(["fail", {}]);
});

test("console blocks: a banner inside one, labels that hold other labels, and a limit printed above", async () => {
  expect(await judgeFiles({ upload: CONSOLE.replace(/^/gm, "# ") })).toMatchObject([
    {
      concurrency: 32,
      requests: { planned: 100, ok: 80, errored: 20 },
      metrics: { output_throughput: 1600.25, "ttft.p50": 61.5, "user_e2e_throughput.mean": 48 },
    },
    { concurrency: 64, metrics: { "e2e.mean": 3644, "output_tokens.mean": 200 } },
  ]);
});

test("a block of placeholders is no result", async () => {
  expect((await readContent(CONSOLE.replace(/ [\d.]+$/gm, " xxx"))).evidence.loads).toEqual([]);
});

const BLOCK = `=== Serving Benchmark Result ===\nSuccessful requests: 30\nBenchmark duration (s): 9.00\n${"=".repeat(50)}\n`;
const RESULT = { backend: "sglang", request_rate: 4, duration: 9, completed: 30, total_input_tokens: 900 };

test.each([
  ["its progress bar", `  0%|   | 0/40 [00:00<?]\r100%|███| 40/40 [00:09<00:00]\n${BLOCK}`, 10],
  ["SGLang's arguments", `benchmark_args=TrafficArgs(backend='sglang', num_prompts=40)\n${BLOCK}`, 10],
  ["its saved details", JSON.stringify({ ...RESULT, errors: Array(40).fill("") }), 10],
  ["no bar of a download", `tokenizer.json: 100%|███| 40/40 [00:01<00:00]\n${BLOCK}`, null],
  ["no bar of the run before", `100%|███| 40/40 [00:09<00:00]\n${BLOCK}${BLOCK}`, null],
])("how many requests failed follows from %s", async (_name, text, errored) => {
  expect((await judgeFiles({ upload: text })).at(-1).requests).toMatchObject({ ok: 30, errored });
});

test("results are found after a megabyte of the server's settings", async () => {
  const { backend, request_rate, ...results } = RESULT;
  const text = JSON.stringify({ backend, request_rate, server_info: { notes: "x".repeat(1 << 20) }, ...results });
  expect(await judgeFiles({ upload: text })).toMatchObject([{ requests: { ok: 30 } }]);
});

test("streams that end far short of a forced length get a warning", async () => {
  const warningsAt = async (tokens) => {
    const result = { ...RESULT, total_output_tokens: 30 * tokens, random_output_len: 500, ignore_eos: true };
    return (await judgeFiles({ upload: JSON.stringify(result) }))[0].warnings.join();
  };
  expect(await warningsAt(60)).toContain("OSL was set to 500 but measured 60");
  expect(await warningsAt(499)).not.toContain("OSL");
});

test.each([
  ["dataset_name='random', input_len=4000, output_len=None, random_input_len=1024, random_output_len=128", [4000, 128]],
  ["dataset_name='random', input_len=None, output_len=50, random_input_len=1024, random_output_len=128", [1024, 50]],
  ["dataset_name='sharegpt', input_len=4000, random_input_len=1024, random_output_len=128", [null, null]],
])("the lengths of %s", async (settings, wanted) => {
  const [{ isl, osl }] = await judgeFiles({ upload: `Namespace(${settings})\n${BLOCK}` });
  expect([isl, osl]).toEqual(wanted);
});

test.each([
  ["SGLang's 0", { random_range_ratio: 0, server_info: {} }, "range-ratio-0"],
  ["SGLang's 1", { random_range_ratio: 1, server_info: {} }, null],
  ["vLLM's 0", { random_range_ratio: 0 }, null],
  ["an early vLLM's 0", { random_range_ratio: 0, total_input_tokens: 460 }, "range-ratio-0"],
  ["anyone's 0.8", { random_range_ratio: 0.8 }, "range-ratio-0.8"],
])("lengths that are drawn from a range are another case: %s", async (_name, settings, variant) => {
  const result = { ...RESULT, dataset_name: "random", random_input_len: 30, ...settings };
  expect(await judgeFiles({ upload: JSON.stringify(result) })).toMatchObject([{ isl: 30, variant }]);
});

test("what --metadata and --label gave tells runs apart", async () => {
  const head = { label: "new", tokenizer_id: "m", num_prompts: 10, framework: "sgl", router: "kv", request_rate: 2 };
  const result = { ...head, duration: 5, completed: 10, output_throughput: 20, mean_ttft_ms: 30, note: "later" };
  const [run] = await judgeFiles({ "r.json": JSON.stringify(result) });
  expect([run.framework, run.labels]).toEqual(["sgl", { router: "kv", label: "new" }]);
});

test("saved details give each request's latencies, and none for one that failed", async () => {
  const details = {
    input_lens: [100, 200, 300],
    output_lens: [5, 0, 3],
    ttfts: [0.5, 0, 0.25],
    itls: [[0.25, 0.25], [], [0.125, 0.125]],
    errors: ["", "Connection reset", ""],
  };
  const { evidence } = await readContent(JSON.stringify({ ...JSON.parse(VLLM), completed: 2, ...details }));
  expect(evidence.loads?.[0]?.measures).toMatchObject({
    inputTokens: [100, Number.NaN, 300],
    ttft: [500, Number.NaN, 250],
    tpot: [125, Number.NaN, 125],
    e2e: [1000, Number.NaN, 500],
  });
});
