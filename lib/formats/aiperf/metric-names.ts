import type { Metrics } from "@/lib/domain/runs/metrics";
import { DamagedFile } from "@/lib/formats/format";

/** AIPerf's key for each of our metric families. Its inter-token latency is a per-request mean, so TPOT. */
export const DISTRIBUTIONS = new Map([
  ["time_to_first_token", "ttft"],
  ["ttft", "ttft"],
  ["request_latency", "e2e"],
  ["inter_token_latency", "tpot"],
  ["inter_chunk_latency", "chunk_latency"],
  ["output_token_throughput_per_user", "user_throughput"],
  ["e2e_output_token_throughput", "user_e2e_throughput"],
  ["output_token_throughput_per_request", "user_e2e_throughput"],
  ["input_sequence_length", "input_tokens"],
  ["output_sequence_length", "output_tokens"],
]);

export const SCALARS = new Map([
  ["output_token_throughput", "output_throughput"],
  ["total_token_throughput", "total_throughput"],
  ["request_throughput", "request_throughput"],
  ["goodput", "goodput"],
  ["request_goodput", "goodput"],
  ["benchmark_duration", "duration"],
]);

/** A GPU's power draw, in watts. Later versions put the vendor first. */
export const POWER_KEYS = ["gpu_power_usage", "nvidia_power_usage", "amd_power"];

const LATENCIES = new Set(["ttft", "e2e", "tpot", "chunk_latency"]);
const MILLISECONDS = new Map([
  ["ms", 1],
  ["ns", 1e-6],
  ["us", 1e-3],
  ["sec", 1e3],
  ["s", 1e3],
]);

/** One metric as a summary, a CSV or a console table gives it. `stats` has AIPerf's names: avg, p99. */
export interface MetricRow {
  key: string;
  unit: string | undefined;
  stats: Map<string, number>;
}

export function toMilliseconds(family: string, unit: unknown): number {
  if (unit === "ms" || !LATENCIES.has(family) || typeof unit !== "string") return 1;
  const factor = MILLISECONDS.get(unit);
  if (factor === undefined)
    throw new DamagedFile(`it gives a latency in "${unit.slice(0, 20)}", which is not a known unit of time`);
  return factor;
}

/** `Time to First Token (ms)` is `time_to_first_token`. Error-adjusted rows keep their bracket, so match nothing. */
export function rowFromLabel(label: string, stats: Map<string, number>): MetricRow {
  const parts = /^(.*?)\s*\(([^()]*)\)$/.exec(label.trim());
  const named = parts && !/error/i.test(parts[2] ?? "") ? parts : null;
  return {
    key: (named?.[1] ?? label)
      .trim()
      .toLowerCase()
      .replace(/[\s_]+/g, "_"),
    unit: named?.[2]?.toLowerCase(),
    stats,
  };
}

export function scalarOf(rows: MetricRow[], ...keys: string[]): number | undefined {
  return rows.find((row) => keys.includes(row.key))?.stats.get("avg");
}

export function metricsFromRows(rows: MetricRow[]): Metrics {
  const metrics: Metrics = {};
  for (const { key, unit, stats } of rows) {
    const [scalar, family] = [SCALARS.get(key), DISTRIBUTIONS.get(key)];
    const average = stats.get("avg");
    if (scalar && average !== undefined) metrics[scalar] = average;
    if (!family) continue;
    for (const [stat, value] of stats) {
      if (/^(?:avg|min|max|std|p\d+(?:\.\d+)?)$/.test(stat))
        metrics[`${family}.${stat === "avg" ? "mean" : stat}`] = value * toMilliseconds(family, unit);
    }
  }
  // Versions before 0.4 leave out total throughput. It is the same rate over input and output tokens.
  const { output_throughput: output, "input_tokens.mean": isl, "output_tokens.mean": osl } = metrics;
  if (output !== undefined && isl !== undefined && osl) metrics.total_throughput ??= (output * (isl + osl)) / osl;
  return metrics;
}
