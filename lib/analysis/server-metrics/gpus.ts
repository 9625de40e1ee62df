/** What GPU telemetry says of a load. */
import { meanBy, sumBy } from "es-toolkit";
import type { Power, Telemetry } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import type { Series } from "@/lib/domain/server-metrics/series";
import type { WorkerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { GPU_POWER, GPU_USE } from "@/lib/domain/server-metrics/vocabulary";
import { groupBy, isPresent } from "@/lib/util/collections";
import { compareNaturally } from "@/lib/util/text";
import { totalsIn } from "./window";

const KEYS = new Map([
  [GPU_POWER, "gpu_power"],
  [GPU_USE, "gpu_utilization"],
]);

/** Mean power during the load, summed over GPUs. Telemetry also covers the idle time around it. */
export function powerDuring(
  telemetry: Telemetry | undefined,
  from: number,
  seconds: number | undefined,
): Power | undefined {
  if (!telemetry || !seconds || Number.isNaN(from)) return undefined;
  const window = { from, to: from + seconds * 1000 };
  const watts = telemetry.series
    .filter(({ name }) => name === GPU_POWER)
    .map((each) => totalsIn(each, window)?.stats?.mean);
  return watts.length > 0 && watts.every(isPresent)
    ? { watts: sumBy(watts, (each) => each), gpus: watts.length }
    : undefined;
}

/** Each GPU's series under a short name, with its host where there are several. */
export function byGpu(series: Series[]): [name: string, series: Series[]][] {
  const gpus = [...groupBy(series, ({ labels }) => labels.uuid).values()];
  const severalHosts = series.some(({ endpoint }) => endpoint !== series[0]?.endpoint);
  const names = gpus.map(
    ([first], at) => `${severalHosts ? `${first?.endpoint} ` : ""}GPU ${first?.labels.index ?? at}`,
  );
  const isAmbiguous = new Set(names).size < names.length;
  return gpus
    .map((own, at): [string, Series[]] => [(!isAmbiguous && names[at]) || `GPU ${at}`, own])
    .sort(([a], [b]) => compareNaturally(a, b));
}

export function measureGpus(series: Series[]): { gpus: WorkerMetrics[]; metrics: Metrics } {
  const gpus = byGpu(series).map(([name, own]): WorkerMetrics => {
    const means = own.flatMap((each) => {
      const [key, mean] = [KEYS.get(each.name), each.totals?.stats?.mean];
      return key && mean !== undefined ? [[key, mean]] : [];
    });
    return { name, role: null, metrics: Object.fromEntries(means) };
  });
  const use = gpus.map(({ metrics }) => metrics.gpu_utilization).filter(isPresent);
  return { gpus, metrics: use.length > 0 ? { gpu_utilization: meanBy(use, (each) => each) } : {} };
}
