/** What a run keeps of its server's metrics, besides the numbers in `metrics` and the series on its timeline. */
import { z } from "zod";
import { SERIES_TYPES } from "./series";

const metricsSchema = z.record(z.string(), z.number());

export const WORKER_ROLES = ["prefill", "decode"] as const;

const workerSchema = z.object({ name: z.string(), role: z.enum(WORKER_ROLES).nullable(), metrics: metricsSchema });
export type WorkerMetrics = z.infer<typeof workerSchema>;

const sourceSchema = z.object({
  kind: z.enum(["export", "scrape", "frontend", "logs", "usage", "telemetry"]),
  files: z.array(z.string()),
  families: z.array(z.string()).describe("The families of the run's metrics that it gave"),
});
export type MetricSource = z.infer<typeof sourceSchema>;

const unlikeSchema = z.object({ worker: z.string(), metric: z.string(), text: z.string() });
export type UnlikeWorker = z.infer<typeof unlikeSchema>;

const rawMetricSchema = z.object({
  name: z.string(),
  type: z.enum(SERIES_TYPES),
  help: z.string(),
  series: z.array(
    z.object({
      labels: z.record(z.string(), z.string()),
      values: metricsSchema.describe("Some of increase, count, mean, min, p50, p99, max and last"),
    }),
  ),
  omitted: z.number().describe("How many more series the file has"),
});
export type RawMetric = z.infer<typeof rawMetricSchema>;

export const serverMetricsSchema = z
  .object({
    sources: z.array(sourceSchema),
    notes: z.array(z.string()).describe("What to know before trusting the numbers"),
    workers: z.array(workerSchema),
    gpus: z.array(workerSchema),
    unlike: z.array(unlikeSchema).describe("Workers and GPUs that stand apart from their peers"),
    raw: z.array(rawMetricSchema).describe("Every metric of the export, under the engine's own name"),
    rawOmitted: z.number().describe("How many more metrics the file has"),
  })
  .meta({ id: "ServerMetrics" });
export type ServerMetrics = z.infer<typeof serverMetricsSchema>;
