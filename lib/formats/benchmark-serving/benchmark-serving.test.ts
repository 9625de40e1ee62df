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
