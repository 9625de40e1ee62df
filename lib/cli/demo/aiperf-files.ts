/** Simulates a load, and writes it as AIPerf 0.8 would. */
import { sumBy } from "es-toolkit";
import { describeDistribution } from "@/lib/util/statistics";
import type { Random } from "./random";

export interface LoadShape {
  model: string;
  isl: number;
  osl: number;
  concurrency: number;
  requests: number;
  streaming: boolean;
  ttftMs: number;
  tpotMs: number;
  /** Epoch milliseconds. */
  startedAt: number;
  cancelShare?: number;
  /** From this many seconds in, the server answers every request with a 500. */
  diesAt?: number;
  /** From this many seconds in, the server answers nothing. */
  hangsAt?: number;
  /** How many times slower a request is by then. */
  slowsBy?: number;
}

export interface SimulatedRequest {
  /** Milliseconds after the load began. */
  start: number;
  end: number;
  status: "ok" | "cancelled" | "errored";
  ttft: number;
  outputTokens: number;
}

const CANCEL_AFTER_MS = 500;
const ERRORS = {
  cancelled: { code: 499, type: "RequestCancellationError", message: "Request cancelled 0.500s after being sent" },
  errored: {
    code: 500,
    type: "Internal Server Error",
    message: '{"detail":"Internal server error: LLM is shutting down"}',
  },
};

/** Each of the concurrent users sends its share of the requests, one after another. */
export function simulate(shape: LoadShape, random: Random): SimulatedRequest[] {
  const [diesAt, hangsAt] = [shape.diesAt, shape.hangsAt].map(
    (seconds) => (seconds ?? Number.POSITIVE_INFINITY) * 1000,
  ) as [number, number];
  const free = Array.from({ length: shape.concurrency }, (_, user) =>
    shape.streaming ? 0 : (user / shape.concurrency) * shape.tpotMs * shape.osl,
  );
  return Array.from({ length: shape.requests }, (_, index): SimulatedRequest => {
    const user = index % shape.concurrency;
    const start = free[user] ?? 0;
    const slowdown = 1 + ((shape.slowsBy ?? 1) - 1) * Math.min(1, start / hangsAt);
    // Lengths follow from a request's place, as they do from AIPerf's fixed seed.
    const outputTokens = Math.round(
      shape.osl *
        (1 +
          0.08 * (Math.sin(index * 2.4) + Math.sin(index * 0.77) + Math.sin(index * 1.31)) * Number(!shape.streaming)),
    );
    const ttft = shape.ttftMs * Math.exp(0.35 * Math.sin(index * 1.7)) * random.jitter(0.01);
    const finish =
      start +
      (ttft + shape.tpotMs * (outputTokens - 1) * (1 + 0.04 * Math.sin(index * 0.9)) * random.jitter(0.003)) * slowdown;
    const cancelled = start < diesAt && random.next() < (shape.cancelShare ?? 0);
    const status = cancelled ? "cancelled" : finish > diesAt ? "errored" : "ok";
    const end = cancelled
      ? start + CANCEL_AFTER_MS
      : status === "errored"
        ? Math.max(start + 3000 * random.jitter(0.3), diesAt + 8000 * random.next())
        : finish;
    free[user] = end;
    return { start, end, status, ttft, outputTokens };
  }).filter(({ end }) => end <= hangsAt);
}

type Measure = [key: string, unit: string, read: (request: SimulatedRequest) => number];

const tpotOf = ({ start, end, ttft, outputTokens }: SimulatedRequest): number =>
  (end - start - ttft) / (outputTokens - 1);

function measuresOf({ isl, streaming }: LoadShape): Measure[] {
  const streamed: Measure[] = [
    ["time_to_first_token", "ms", ({ ttft }) => ttft],
    ["inter_token_latency", "ms", tpotOf],
    ["output_token_throughput_per_user", "tokens/sec/user", (request) => 1000 / tpotOf(request)],
  ];
  return [
    ["request_latency", "ms", ({ start, end }) => end - start],
    ["input_sequence_length", "tokens", () => isl],
    ["output_sequence_length", "tokens", ({ outputTokens }) => outputTokens],
    ...(streaming ? streamed : []),
  ];
}

export function recordsFile(shape: LoadShape, requests: SimulatedRequest[]): string {
  const nanoseconds = (offset: number): number => Math.round((shape.startedAt + offset) * 1e6);
  const measures = measuresOf(shape);
  const lines = requests.map((request, index) => {
    const { start, end, status } = request;
    // AIPerf stamps a cancelled request's start with the moment of cancellation.
    const shift = status === "cancelled" ? end - start : 0;
    const metadata = {
      session_num: index,
      credit_issued_ns: nanoseconds(start),
      request_start_ns: nanoseconds(start + shift),
      request_end_ns: nanoseconds(end + shift),
      benchmark_phase: "profiling",
      was_cancelled: status === "cancelled",
    };
    if (status !== "ok")
      return JSON.stringify({
        metadata,
        metrics: { error_isl: { value: shape.isl, unit: "tokens" } },
        error: ERRORS[status],
      });
    return JSON.stringify({
      metadata,
      metrics: Object.fromEntries(measures.map(([key, unit, read]) => [key, { value: read(request), unit }])),
    });
  });
  return `${lines.join("\n")}\n`;
}

function inputConfig(shape: LoadShape): object {
  const cancellation = shape.cancelShare
    ? { request_cancellation_rate: shape.cancelShare * 100, request_cancellation_delay: CANCEL_AFTER_MS / 1000 }
    : {};
  return {
    endpoint: { model_names: [shape.model], type: "completions", streaming: shape.streaming, urls: ["localhost:8000"] },
    input: { prompt: { input_tokens: { mean: shape.isl }, output_tokens: { mean: shape.osl } } },
    loadgen: {
      concurrency: shape.concurrency,
      arrival_pattern: "concurrency_burst",
      request_count: shape.requests,
      ...cancellation,
    },
  };
}

export function summaryFile(
  shape: LoadShape,
  requests: SimulatedRequest[],
  telemetry?: { gpuName: string; gpus: number; watts: number },
): string {
  const ok = requests.filter(({ status }) => status === "ok");
  const seconds = ok.reduce((last, { end }) => Math.max(last, end), 0) / 1000;
  const distributions = measuresOf(shape).map(([key, unit, read]) => {
    const stats = Object.entries(describeDistribution("", ok.map(read)));
    return [
      key,
      { unit, ...Object.fromEntries(stats.map(([stat, value]) => [stat.slice(1).replace("mean", "avg"), value])) },
    ];
  });
  const failures = (["errored", "cancelled"] as const)
    .map((status) => ({
      error_details: ERRORS[status],
      count: sumBy(requests, (request) => Number(request.status === status)),
    }))
    .filter(({ count }) => count > 0);
  const [failed, output] = [sumBy(failures, ({ count }) => count), sumBy(ok, ({ outputTokens }) => outputTokens)];
  const gpus = Array.from({ length: telemetry?.gpus ?? 0 }, (_, index) => [
    `gpu_${index}`,
    {
      gpu_index: index,
      gpu_name: telemetry?.gpuName,
      gpu_uuid: `GPU-synthetic-${index}`,
      metrics: { gpu_power_usage: { unit: "W", avg: telemetry?.watts } },
    },
  ]);
  const summary = {
    schema_version: "1.1",
    aiperf_version: "0.8.0",
    request_throughput: { unit: "requests/sec", avg: ok.length / seconds },
    request_count: { unit: "requests", avg: shape.requests - failed },
    ...Object.fromEntries(distributions),
    output_token_throughput: { unit: "tokens/sec", avg: output / seconds },
    total_token_throughput: { unit: "tokens/sec", avg: (output + ok.length * shape.isl) / seconds },
    benchmark_duration: { unit: "sec", avg: seconds },
    ...(failed > 0 ? { error_request_count: { unit: "requests", avg: failed } } : {}),
    ...(telemetry ? { telemetry_data: { endpoints: { "localhost:9400": { gpus: Object.fromEntries(gpus) } } } } : {}),
    input_config: inputConfig(shape),
    was_cancelled: false,
    error_summary: failures,
    start_time: new Date(shape.startedAt).toISOString().slice(0, -1),
  };
  return JSON.stringify(summary, null, 2);
}
