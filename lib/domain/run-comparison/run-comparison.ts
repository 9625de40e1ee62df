import { z } from "zod";
import { runLatenciesSchema } from "@/lib/domain/latencies/latencies";
import { runSchema } from "@/lib/domain/runs/run";
import { timelineSchema } from "@/lib/domain/runs/timeline";
import { serverMetricsSchema } from "@/lib/domain/server-metrics/server-metrics";
import { idsIn, LEAST_COMPARED, MOST_COMPARED } from "./address";

const HOW_MANY = `must list ${LEAST_COMPARED} to ${MOST_COMPARED} run ids, with commas`;

export const runComparisonQuerySchema = z.object({
  runs: z
    .string(HOW_MANY)
    .max(4000, HOW_MANY)
    .refine((runs) => idsIn(runs).length >= LEAST_COMPARED && idsIn(runs).length <= MOST_COMPARED, HOW_MANY)
    .refine((runs) => new Set(idsIn(runs)).size === idsIn(runs).length, "must not list a run twice")
    .describe("Two to eight run ids, with commas. The first is the reference"),
});

const numbers = z.array(z.number().nullable());

const changesShape = {
  values: numbers,
  changes: numbers.describe("From the reference, as a fraction of it. Null where either lacks it, or from zero"),
  limits: numbers.describe("How large a change can be by chance, where that is known"),
  statuses: z
    .array(z.enum(["better", "worse", "within-noise"]).nullable())
    .describe("With no limit, better and worse give only the direction. A failed or invalid run is never better"),
};
export type Changes = z.infer<z.ZodObject<typeof changesShape>>;

const metricChangesSchema = z.object({
  metric: z.string(),
  ...changesShape,
  headline: z.boolean().describe("Whether it is one of those to read first"),
});
export type MetricChanges = z.infer<typeof metricChangesSchema>;

const scoreChangesSchema = z.object({
  score: z.string().describe("task/filter/metric"),
  phase: z.enum(["before", "after"]).nullable(),
  group: z.string().nullable(),
  ...changesShape,
  intervals: z.array(z.tuple([z.number(), z.number()]).nullable()).describe("95%, from the standard error or samples"),
  samples: numbers,
});
export type ScoreChanges = z.infer<typeof scoreChangesSchema>;

const differenceSchema = z.object({
  key: z.string().describe("As it is posted: gpus, profile.max_batch_size"),
  values: z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])),
});
export type RunDifference = z.infer<typeof differenceSchema>;

const comparedRunSchema = runSchema
  .pick({
    id: true,
    caseId: true,
    model: true,
    hardware: true,
    startedAt: true,
    verdict: true,
    summary: true,
    requests: true,
    cutDown: true,
    excluded: true,
    experiment: true,
    study: true,
    bisect: true,
  })
  .extend({ name: z.string().describe("What tells it from the others") });
export type ComparedRun = z.infer<typeof comparedRunSchema>;

export const runComparisonSchema = z
  .object({
    runs: z.array(comparedRunSchema),
    summary: z.string(),
    shared: z.string().describe("The model, hardware, load and deployment, as far as the runs share them"),
    warnings: z.array(z.string()),
    differences: z.array(differenceSchema),
    metrics: z.array(metricChangesSchema),
    scores: z.array(scoreChangesSchema),
  })
  .describe("Each list of values is in the order of the runs");
export type RunComparison = z.infer<typeof runComparisonSchema>;

export const runChartsSchema = z.object({
  items: z.array(
    runLatenciesSchema.extend({
      id: z.string(),
      timeline: timelineSchema.nullable(),
      serverMetrics: serverMetricsSchema.nullable(),
    }),
  ),
});
export type RunCharts = z.infer<typeof runChartsSchema>;
