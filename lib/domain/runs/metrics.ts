import { mapValues } from "es-toolkit";

/** The metric catalog. A key is a family, and for a distribution a statistic after a dot: `ttft.p99`. */
export type Metrics = Record<string, number>;
export type Better = "higher" | "lower";

export interface MetricFamily {
  label: string;
  unit: string;
  better: Better | null;
  distribution?: true;
  /** The server's account of itself. It is evidence for why a run changed, and never a regression by itself. */
  server?: true;
}

const SERVER_FAMILIES: Record<string, MetricFamily> = {
  server_waiting: { label: "Waiting requests", unit: "requests", better: "lower", distribution: true },
  server_running: { label: "Running requests", unit: "requests", better: null, distribution: true },
  server_kv_use: { label: "KV-cache use", unit: "fraction", better: null, distribution: true },
  server_queue_time: { label: "Queue time", unit: "ms", better: "lower", distribution: true },
  server_prefill_time: { label: "Prefill time", unit: "ms", better: "lower", distribution: true },
  server_decode_time: { label: "Decode time", unit: "ms", better: "lower", distribution: true },
  server_ttft: { label: "TTFT at the server", unit: "ms", better: "lower", distribution: true },
  server_preemptions: { label: "Preemptions", unit: "", better: "lower" },
  prefix_cache_hit_rate: { label: "Prefix-cache hit rate", unit: "fraction", better: "higher" },
  cached_prompt_share: { label: "Prompt tokens from any cache", unit: "fraction", better: "higher" },
  speculation_accept_length: { label: "Acceptance length", unit: "tokens/step", better: "higher" },
  speculation_accept_rate: { label: "Draft acceptance rate", unit: "fraction", better: "higher" },
  server_prefill_speed: { label: "Prefill speed per request", unit: "tokens/s", better: "higher" },
  server_decode_speed: { label: "Decode speed per request", unit: "tokens/s", better: "higher" },
  server_prefill_tokens: { label: "Prompt tokens computed", unit: "tokens", better: null },
  gpu_utilization: { label: "GPU utilization", unit: "fraction", better: null },
};

export const METRIC_FAMILIES: Record<string, MetricFamily> = {
  output_throughput: { label: "Output throughput", unit: "tokens/s", better: "higher" },
  output_throughput_per_gpu: { label: "Output throughput per GPU", unit: "tokens/s", better: "higher" },
  total_throughput: { label: "Total throughput", unit: "tokens/s", better: "higher" },
  total_throughput_per_gpu: { label: "Total throughput per GPU", unit: "tokens/s", better: "higher" },
  request_throughput: { label: "Request throughput", unit: "requests/s", better: "higher" },
  goodput: { label: "Goodput", unit: "requests/s", better: "higher" },
  ttft: { label: "TTFT", unit: "ms", better: "lower", distribution: true },
  tpot: { label: "TPOT", unit: "ms", better: "lower", distribution: true },
  e2e: { label: "End-to-end latency", unit: "ms", better: "lower", distribution: true },
  chunk_latency: { label: "Chunk latency", unit: "ms", better: "lower", distribution: true },
  user_throughput: { label: "Throughput per user", unit: "tokens/s", better: "higher", distribution: true },
  user_e2e_throughput: {
    label: "Throughput per user with TTFT",
    unit: "tokens/s",
    better: "higher",
    distribution: true,
  },
  input_tokens: { label: "Input length", unit: "tokens", better: null, distribution: true },
  output_tokens: { label: "Output length", unit: "tokens", better: null, distribution: true },
  duration: { label: "Load duration", unit: "s", better: null },
  startup_time: { label: "Start-up time", unit: "s", better: "lower" },
  gpu_power: { label: "GPU power", unit: "W", better: null },
  tokens_per_joule: { label: "Energy efficiency", unit: "tokens/J", better: "higher" },
  kv_cache_size: { label: "KV cache size", unit: "GiB", better: "higher" },
  ...mapValues(SERVER_FAMILIES, (family) => ({ ...family, server: true as const })),
};

/** The key under which a run's gated score is judged like a metric. */
export const SCORE_KEY = "score";
const SCORE: MetricFamily = { label: "Accuracy", unit: "", better: "higher" };

export interface MetricInfo extends MetricFamily {
  family: string;
  stat: string | null;
}

export function metricInfo(key: string): MetricInfo {
  const dot = key.indexOf(".");
  const family = dot < 0 ? key : key.slice(0, dot);
  const stat = dot < 0 ? null : key.slice(dot + 1);
  if (key === SCORE_KEY) return { ...SCORE, family, stat };
  const entry = Object.hasOwn(METRIC_FAMILIES, family) ? METRIC_FAMILIES[family] : undefined;
  if (!entry) return { label: key, unit: "", better: null, family: key, stat: null };
  const better = stat === "std" && entry.better ? "lower" : entry.better;
  const { label, unit, distribution, server } = entry;
  return { label: stat ? `${label} ${stat}` : label, unit, better, distribution, server, family, stat };
}

const STAT_RANKS = new Map(Object.entries({ mean: -2, min: -1, max: 101, std: 102 }));

/** Orders statistics as a table shows them: mean, min, rising percentiles, max, std. */
export function statRank(stat: string): number {
  return STAT_RANKS.get(stat) ?? (Number(stat.slice(1)) || 103);
}

export function metricValue(metrics: Metrics, key: string): number | null {
  return Object.hasOwn(metrics, key) ? (metrics[key] ?? null) : null;
}

const PER_GPU_FAMILIES = ["output_throughput", "total_throughput"];

/** Adds what follows from a source's own metrics and the deployment's GPU count. */
export function withDerivedMetrics(measured: Metrics, gpus: number | null, powerGpus: number | null): Metrics {
  const metrics = { ...measured };
  for (const family of gpus ? PER_GPU_FAMILIES : []) {
    const perGpu = measured[`${family}_per_gpu`];
    const total = measured[family] ?? (perGpu === undefined || !gpus ? undefined : perGpu * gpus);
    if (total === undefined || !gpus) continue;
    metrics[family] = total;
    metrics[`${family}_per_gpu`] = total / gpus;
  }
  // Telemetry from only some of the GPUs, or from idle ones beside them, would give a wrong efficiency.
  const coversDeployment = powerGpus !== null && (gpus === null || gpus === powerGpus);
  if (coversDeployment && metrics.gpu_power && metrics.output_throughput !== undefined) {
    metrics.tokens_per_joule = metrics.output_throughput / metrics.gpu_power;
  }
  return metrics;
}
