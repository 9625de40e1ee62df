import { expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const THROUGHPUT = FIXTURES["vllm-throughput-json.json"];
const LATENCY = FIXTURES["vllm-latency-json.json"];
const CONSOLE = FIXTURES["vllm-offline-console.txt"];

test("throughput counts input and output, and its copy for PyTorch is no run", async () => {
  const runs = await judgeFiles({
    "in128_out2048.json": THROUGHPUT,
    "in128_out2048.pytorch.json": FIXTURES["vllm-pytorch-copy.json"],
  });
  expect(runs).toMatchObject([
    { verdict: "unjudged", variant: "offline-throughput-64x2.2k", isl: 128, osl: 2048, requests: { ok: 64 } },
  ]);
  expect(runs[0].metrics).toEqual({ duration: 20, request_throughput: 3.2, total_throughput: 6963.2 });
});

test("another number of prompts, or of tokens, is another case", async () => {
  const runs = await judgeFiles({
    "a.json": THROUGHPUT,
    "b.json": THROUGHPUT.replace("139264", "16384"),
    "c.json": THROUGHPUT.replace(": 64", ": 128").replace("139264", "278528"),
  });
  expect(new Set(runs.map(({ variant }) => variant)).size).toBe(3);
});

test("latency is in seconds, and counts no requests", async () => {
  expect(await judgeFiles({ upload: LATENCY })).toMatchObject([
    {
      variant: "offline-latency",
      requests: { ok: null },
      metrics: { "e2e.mean": 1500, "e2e.p99": 1745, "e2e.max": 1750 },
    },
  ]);
});

test.each([{}, { "throughput.json": THROUGHPUT, "latency.json": LATENCY }])(
  "the console gives the settings and the output rate (%#)",
  async (saved) => {
    const runs = await judgeFiles({ "bench.txt": CONSOLE, ...saved });
    expect(runs.toSorted((a, b) => a.isl - b.isl)).toMatchObject([
      { model: "Tiny-1B", isl: 32, osl: 128, concurrency: 8, metrics: { "e2e.p10": 1300 } },
      {
        variant: "offline-throughput-64x2.2k",
        isl: 128,
        gpus: 2,
        metrics: { total_throughput: 6963.2, output_throughput: 6553.6, "output_tokens.mean": 2048 },
      },
    ]);
  },
);

test("an early console's one rate is the total, and another program's average is no result", async () => {
  const runs = await judgeFiles({ upload: "Throughput: 3.20 requests/s, 900.50 tokens/s\nAvg latency: 2.5 seconds\n" });
  expect(runs.map(({ metrics }) => metrics)).toEqual([{ request_throughput: 3.2, total_throughput: 900.5 }]);
});
