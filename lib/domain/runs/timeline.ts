import { mean, sum } from "es-toolkit";
import { z } from "zod";
import { silenceSchema } from "@/lib/domain/explanation/silence";
import { isPresent } from "@/lib/util/collections";

const maybe = z.number().nullable();

export const SERIES_NAMES = [
  "waiting",
  "running",
  "kvUse",
  "prefixHitRate",
  "preemptions",
  "acceptLength",
  "gpuPower",
  "gpuUse",
] as const;
export type SeriesName = (typeof SERIES_NAMES)[number];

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

const seriesSchema = z.object({
  name: z.enum(SERIES_NAMES),
  worker: z.string(),
  values: z.array(maybe).describe("One for each bucket"),
});
export type WorkerSeries = z.infer<typeof seriesSchema>;

export const timelineSchema = z.object({
  startedAt: z.string().describe("Before 2001 where the load tool's clock has no date"),
  stepSeconds: z.number(),
  buckets: z.array(
    z.object({
      at: z.number().describe("The bucket's middle, in seconds after the load began"),
      ok: maybe,
      errored: maybe,
      cancelled: maybe,
      inFlight: maybe,
      outputThroughput: maybe,
      e2eP50: maybe,
      e2eP99: maybe,
      ttftP50: maybe,
      ttftP99: maybe,
    }),
  ),
  gauges: z.array(z.object({ worker: z.string(), kvCacheUse: z.array(maybe), queued: z.array(maybe) })),
  series: z.array(seriesSchema).optional().describe("By worker, from the server's metrics, its logs and GPU telemetry"),
  totals: z
    .array(seriesSchema.omit({ worker: true }))
    .optional()
    .describe("The whole server's line, for each name whose workers are not all in `series`"),
  seriesNote: z.string().optional().describe("What the series leave out, or where the buckets come from"),
  silences: z.array(silenceSchema).optional(),
  markers: z.array(z.object({ at: z.number(), label: z.string(), file: z.string().nullable(), line: maybe })),
  histogram: z.array(z.object({ from: z.number(), to: z.number(), count: z.number() })),
  clock: z.string().nullable().describe("How the logs' zoneless times were placed on this axis"),
});
export type Timeline = z.infer<typeof timelineSchema>;
export type Bucket = Timeline["buckets"][number];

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
