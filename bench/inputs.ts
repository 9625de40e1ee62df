import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";

const BEGAN = Date.UTC(2026, 4, 13, 21);
export const CRASH_MESSAGE = "AssertionError: the block table of a request is out of step";

/** Repeatable, and varied enough that compressing the files is real work. */
const scattered = (index: number): number => (Math.imul(index + 1, 0x9e3779b1) >>> 0) / 2 ** 32;
const hex = (index: number): string => (Math.floor(scattered(index) * 2 ** 48) + 2 ** 48).toString(16).slice(1);
const uuid = (index: number): string => `${hex(index).slice(0, 8)}-4be1-4c3a-9d07-${hex(index + 7)}`;

const OTHER_METRICS = [
  ..."connecting blocked dns_lookup sending waiting receiving chunks_sent data_sent connection_reused data_received chunks_received duration connection_overhead total"
    .split(" ")
    .map((name) => `http_req_${name}`),
  "time_to_first_output_token",
  "osl_mismatch_diff_pct",
  "prefill_throughput_per_user",
  "e2e_output_token_throughput",
];

export async function writeLines(file: string, lines: Iterable<string>): Promise<void> {
  function* pieces(): Generator<string> {
    let piece = "";
    for (const line of lines) {
      piece += `${line}\n`;
      if (piece.length < 1 << 20) continue;
      yield piece;
      piece = "";
    }
    yield piece;
  }
  await pipeline(pieces(), createWriteStream(file));
}

/**
 * Streamed AIPerf records with the metrics that 0.8 writes, half of each line being the gaps between chunks.
 * One in ten is cancelled.
 * A `variety` slows them, and gives them inputs of many lengths.
 */
export function* recordLines(count: number, variety?: number): Generator<string> {
  const gapLists = Array.from({ length: 1009 }, (_, list) =>
    Array.from({ length: 268 }, (_, gap) => (8 + 30 * scattered(list * 400 + gap) ** 3).toFixed(6)).join(","),
  );
  const metric = (name: string, value: number | string, unit: string): string =>
    `"${name}":{"value":${value},"unit":"${unit}"}`;
  for (let index = 0; index < count; index++) {
    const [start, latency] = [BEGAN + index * 20, 5000 + 2000 * scattered(index) + 300 * (variety ?? 0)];
    const cancelled = index % 10 === 9;
    const metadata = `"metadata":{"session_num":${index},"x_request_id":"${uuid(index)}","x_correlation_id":"${uuid(index + count)}","conversation_id":"session_${index}","turn_index":0,"credit_issued_ns":${start}000000,"request_start_ns":${start}104729,"request_end_ns":${Math.round(start + latency)}000000,"worker_id":"worker_57ab433d","benchmark_phase":"profiling","was_cancelled":${cancelled}}`;
    const metrics = [
      metric("request_latency", latency, "ms"),
      metric("time_to_first_token", latency / 9, "ms"),
      metric("time_to_second_token", latency / 300, "ms"),
      metric("inter_token_latency", latency / 400, "ms"),
      metric("output_token_throughput_per_user", 4e5 / latency, "tokens/sec/user"),
      metric("input_sequence_length", variety === undefined ? 8192 : Math.round(latency), "tokens"),
      metric("output_sequence_length", 269, "tokens"),
      metric("output_token_count", 269, "tokens"),
      ...OTHER_METRICS.map((name, at) => metric(name, (latency * scattered(index + at)).toFixed(6), "ms")),
      metric("inter_chunk_latency", `[${gapLists[index % gapLists.length]}]`, "ms"),
    ];
    yield cancelled
      ? `{${metadata},"metrics":{},"error":{"code":499,"type":"RequestCancellationError","message":"Request cancelled 0.500s after being sent"}}`
      : `{${metadata},"metrics":{${metrics.join(",")}}}`;
  }
}

function stamp(index: number): string {
  const time = new Date(BEGAN + index * 10).toISOString();
  return `[${time.slice(5, 7)}/${time.slice(8, 10)}/${time.slice(0, 4)}-${time.slice(11, 19)}] [TRT-LLM]`;
}

const access = (index: number, status: string): string =>
  `INFO:     10.0.0.7:${32768 + (index % 28000)} - "POST /v1/completions HTTP/1.1" ${status}`;

function working(index: number): string {
  if (index % 50 === 0) return `${stamp(index)} [I] [RANK 0] Client is disconnected, abort ${index}`;
  if (index % 3 === 0) return access(index, "200 OK");
  return `${stamp(index)} [I] [_torch][RANK 0] iter = ${index}, global_rank = 0, rank = 0, num_scheduled_requests = ${1 + (index % 512)}, kv_cache_util = ${(0.4 + scattered(index) / 5).toFixed(3)}, currank_total_requests = 1/8, host_step_time = ${20 * scattered(index)}ms, prev_device_step_time = ${19 * scattered(index + 1)}ms, states = {'num_ctx_requests': 0, 'num_ctx_tokens': 0, 'num_generation_tokens': ${index % 512}}`;
}

function traceback(index: number, file: string, within: string, raised: string): string {
  const frame = (depth: number): string =>
    `  File "/usr/local/lib/python3.12/dist-packages/tensorrt_llm/${file}", line ${100 + depth}, in ${within}\n    result = await self.step(request)\n             ^^^^^^^^^^^^^^^^^^^^^^^^`;
  return [`${stamp(index)} [E] Traceback (most recent call last):`, ...[1, 2, 3, 4].map(frame), raised].join("\n");
}

const crash = (index: number): string =>
  traceback(index, "_torch/pyexecutor/py_executor.py", "_executor_loop", CRASH_MESSAGE);

const refusing = (index: number): string =>
  `${traceback(index, "serve/openai_server.py", "openai_completion", "RuntimeError: LLM is shutting down")}\n${access(index, "500 Internal Server Error")}`;

/** A TensorRT-LLM worker's log: work and then a crash, or a crash and then a storm of refusals. */
export function* logLines(bytes: number, shape: "working" | "storm"): Generator<string> {
  yield `[TensorRT-LLM] TensorRT LLM version: 1.3.0\n${stamp(0)} [I] Starting\nINFO:     Application startup complete.`;
  if (shape === "storm") yield crash(0);
  let index = 0;
  for (let written = 0; written < bytes; index++) {
    const line = shape === "storm" ? refusing(index) : working(index);
    written += line.length + 1;
    yield line;
  }
  if (shape === "working") yield crash(index);
}
