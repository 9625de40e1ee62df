import { type LoadShape, simulate, summaryFile } from "./aiperf-files";
import type { Night, Post } from "./post";
import { randomFor } from "./random";
import { serverMetricsFile } from "./server-metrics";
import { gsm8kResults, servingYaml } from "./text-files";

export const MUSE = "Muse-Spark-Open-816B-A42B-NVFP4";
export const QWEN = "Qwen/Qwen3-32B-FP8";

/** Invented figures: how quickly one user is served, how well that holds up under load, and the power drawn. */
const GPUS = {
  GB300: { speed: 1.75, saturatesAt: 78, watts: 1050 },
  B200: { speed: 1.45, saturatesAt: 68, watts: 820 },
  H200: { speed: 1, saturatesAt: 48, watts: 590 },
};
export type Gpu = keyof typeof GPUS;

export interface Sweep {
  model: string;
  hardware: Gpu;
  concurrencies: number[];
  isl?: number;
  /** How many times slower than usual the server is at a concurrency. */
  slowdown?(concurrency: number): number;
  gsm8k?: number;
  maxSeqLen?: number;
  /** Users beyond this many wait in the queue. */
  maxBatchSize?: number;
  /** Whether AIPerf scraped the server. */
  scraped?: boolean;
}

const TENSOR_PARALLEL = 4;
const OSL = 1024;

export function servedAt(
  model: string,
  hardware: Gpu,
  concurrency: number,
  isl = 8192,
): Pick<LoadShape, "ttftMs" | "tpotMs"> {
  const { speed, saturatesAt } = GPUS[hardware];
  const size = model === MUSE ? 1.9 : 1;
  return {
    ttftMs: ((size * isl) / 26 / speed) * (1 + concurrency / saturatesAt) ** 1.3,
    tpotMs: ((size * 8.5) / speed) * (1 + concurrency / saturatesAt),
  };
}

/** A streamed concurrency sweep with its serving YAML, and an eval if it has a score. */
export function sweepPost(
  night: Night,
  { model, hardware, concurrencies, isl = 8192, slowdown, gsm8k, maxSeqLen, maxBatchSize, scraped }: Sweep,
): Post {
  const random = randomFor(`${night.fields.commit} ${model} ${hardware} ${isl}`);
  const points = concurrencies.flatMap((concurrency) => {
    const slots = Math.min(concurrency, maxBatchSize ?? concurrency);
    const { ttftMs, tpotMs } = servedAt(model, hardware, slots, isl);
    const queueMs = (concurrency / slots - 1) * (ttftMs + tpotMs * (OSL - 1));
    const factor = slowdown?.(concurrency) ?? 1;
    const shape = {
      model,
      isl,
      osl: OSL,
      concurrency,
      requests: Math.max(32, concurrency * 3),
      streaming: true,
      startedAt: night.startedAt,
      ttftMs: (queueMs + ttftMs) * factor * random.jitter(0.015),
      tpotMs: tpotMs * factor * random.jitter(0.003),
    };
    const telemetry = {
      gpuName: `NVIDIA ${hardware}`,
      gpus: TENSOR_PARALLEL,
      watts: GPUS[hardware].watts * (0.55 + (0.45 * concurrency) / (concurrency + 24)),
    };
    const [folder, requests] = [`concurrency${concurrency}`, simulate(shape, random)];
    const server = { slots, queuedShare: queueMs / (queueMs + ttftMs) };
    return [
      [`${folder}/profile_export_aiperf.json`, summaryFile(shape, requests, telemetry)],
      ...(scraped ? [[`${folder}/server_metrics_export.json`, serverMetricsFile(shape, requests, server)]] : []),
    ];
  });
  return {
    files: {
      ...Object.fromEntries(points),
      "extra_llm_api_options.yaml": servingYaml(TENSOR_PARALLEL, maxSeqLen, maxBatchSize),
      ...(gsm8k ? { "eval/results.json": gsm8kResults(model, gsm8k, random) } : {}),
    },
    fields: {
      ...night.fields,
      hardware,
      precision: model === MUSE ? "nvfp4" : "fp8",
      startedAt: new Date(night.startedAt).toISOString(),
      ...(gsm8k ? { accuracyThreshold: 0.9 } : {}),
    },
  };
}
