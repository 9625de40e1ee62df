import fs from "node:fs";
import { expect, test } from "vitest";
import { commandsIn } from "./commands";

const found = (text: string) => commandsIn(text).map(({ of, command }) => `${of}: ${command}`);

test.each([
  [
    "+ CUDA_VISIBLE_DEVICES=0 vllm serve m --max-num-seqs 8\r\n",
    "server: CUDA_VISIBLE_DEVICES=0 vllm serve m --max-num-seqs 8",
  ],
  ["2026-01-02T03:04:05Z Running command: trtllm-serve m", "server: trtllm-serve m"],
  [
    "python3 -m sglang.launch_server --tp 2 \\\n  --port 1\nready",
    "server: python3 -m sglang.launch_server --tp 2 \\\n  --port 1",
  ],
  ["$ python benchmarks/benchmark_serving.py --model m", "load: python benchmarks/benchmark_serving.py --model m"],
  [JSON.stringify({ run_info: { cli_command: 'aiperf profile -m "a"' } }, null, 2), 'load: aiperf profile -m "a"'],
])("%j records a command", (text, command) => {
  expect(found(text)).toEqual([command]);
});

test.each([
  "vllm serve $MODEL --port 8000",
  "# vllm serve m --port 8000",
  "WARNING use vllm serve --help to see the flags",
  "trtllm-serve exited with code 1",
])("%j records none", (text) => {
  expect(found(text)).toEqual([]);
});

test("AIPerf's console wraps its command over lines", () => {
  expect(found(fs.readFileSync("lib/formats/aiperf/fixtures/aiperf-console.v0.8.txt", "utf8"))).toEqual([
    "load: aiperf profile --model 'acme/Tiny-1B' --concurrency 32 --isl 64 --osl 128 --request-count 1250 --request-cancellation-rate 10",
  ]);
});
