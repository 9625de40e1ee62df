import { z } from "zod";
import { silenceSchema } from "@/lib/domain/explanation/silence";
import { SERIES_NAMES } from "./series-names";

const maybe = z.number().nullable();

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
