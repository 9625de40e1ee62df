import type { RequestLatencies, RunLatencies } from "@/lib/domain/latencies/latencies";
import { LATENCIES } from "@/lib/domain/latencies/requests";
import { type Metrics, metricInfo } from "@/lib/domain/runs/metrics";

function percentileOf(stat: string | null): number {
  if (stat === "min" || stat === "max") return stat === "min" ? 0 : 100;
  return /^p\d+(?:\.\d+)?$/.test(stat ?? "") ? Number(stat?.slice(1)) : Number.NaN;
}

function reported(metrics: Metrics, family: string): [number, number][] {
  return Object.entries(metrics)
    .filter(([key]) => metricInfo(key).family === family)
    .map(([key, value]): [number, number] => [percentileOf(metricInfo(key).stat), value])
    .filter(([percentile]) => percentile <= 100)
    .sort(([a], [b]) => a - b);
}

/** Each latency's percentiles: from the records where there are some, and otherwise as the tool reported them. */
export function distributionsOf(metrics: Metrics, records: RequestLatencies | null): RunLatencies["distributions"] {
  return LATENCIES.flatMap((metric) => {
    const recorded = metric === "chunk_latency" ? undefined : records?.latencies[metric];
    const percentiles = recorded?.percentiles ?? reported(metrics, metric);
    return percentiles.length > 0 ? [{ metric, percentiles, fromRecords: recorded !== undefined }] : [];
  });
}
