/** A timeline's lines. It is apart from the schemas, so that pages need not load zod. */
import { mean, sum } from "es-toolkit";
import { isPresent } from "@/lib/util/collections";
import type { SeriesName } from "./series-names";
import type { Timeline, WorkerSeries } from "./timeline";

const JOINS = { sum, mean, max: (values: number[]) => Math.max(...values) };

/** What the server says of itself over time, in the order to draw it. `join` makes one line of the workers' lines. */
export const SERIES: Record<SeriesName, { label: string; unit: string; join: keyof typeof JOINS }> = {
  waiting: { label: "Waiting", unit: "requests", join: "sum" },
  running: { label: "Running", unit: "requests", join: "sum" },
  kvUse: { label: "KV-cache use", unit: "fraction", join: "max" },
  prefixHitRate: { label: "Prefix-cache hits", unit: "fraction", join: "mean" },
  preemptions: { label: "Preemptions", unit: "in each step", join: "sum" },
  acceptLength: { label: "Acceptance length", unit: "tokens/step", join: "mean" },
  gpuPower: { label: "GPU power", unit: "W", join: "sum" },
  gpuUse: { label: "GPU utilization", unit: "fraction", join: "mean" },
};

/** A run that was stored before there were series has only its logs' gauges. */
export function seriesOf({ series, gauges }: Timeline): WorkerSeries[] {
  const logged = gauges.flatMap(({ worker, queued, kvCacheUse }): WorkerSeries[] => [
    { name: "waiting", worker, values: queued },
    { name: "kvUse", worker, values: kvCacheUse },
  ]);
  return series ?? logged.filter(({ values }) => values.some(isPresent));
}

export function joinLines(name: SeriesName, lines: WorkerSeries["values"][]): WorkerSeries["values"] {
  return (lines[0] ?? []).map((_, at) => {
    const known = lines.map((values) => values[at]).filter(isPresent);
    return known.length > 0 ? JOINS[SERIES[name].join](known) : null;
  });
}

/** One line for the whole server, or null where the run has no such series. */
export function joinedSeries(timeline: Timeline, name: SeriesName): WorkerSeries["values"] | null {
  const lines = seriesOf(timeline).flatMap((each) => (each.name === name ? [each.values] : []));
  const total = timeline.totals?.find((each) => each.name === name);
  return total?.values ?? (lines.length > 0 ? joinLines(name, lines) : null);
}
