import { z } from "zod";
import { queryText, queryWhole } from "@/lib/domain/api/queries";
import { metricLimitSchema } from "@/lib/domain/regressions/trends";
import { caseFilterSchema, runFilterSchema } from "@/lib/domain/runs/filters";
import { runRowSchema } from "@/lib/domain/runs/run";

const plottedRunSchema = runRowSchema
  .pick({
    id: true,
    caseId: true,
    build: true,
    branch: true,
    startedAt: true,
    concurrency: true,
    verdict: true,
    cutDown: true,
    regressed: true,
    loadTool: true,
    metrics: true,
  })
  .extend({ limits: z.array(metricLimitSchema).describe("Its limits on those metrics") });
export type PlottedRun = z.infer<typeof plottedRunSchema>;

export const lengthsSchema = z.string().regex(/^(?:\d{1,9}|\?)\/(?:\d{1,9}|\?)$/, "must be ISL/OSL, such as 8192/1024");

export const LATENCY_STATS = ["p50", "p90", "p95", "p99", "mean"] as const;

export const performanceQuerySchema = caseFilterSchema.extend({
  ...runFilterSchema.pick({ branch: true, from: true, to: true }).shape,
  lengths: lengthsSchema.optional(),
  setups: queryText.optional().describe("The keys of the curves to draw, with commas"),
  linesPerHardware: queryWhole(1, 8).optional(),
  tokens: z
    .enum(["output", "total"], "must be output or total")
    .optional()
    .describe("With it, histories hold only the throughput of these tokens, and one statistic of each latency"),
  stat: z.enum(LATENCY_STATS, `must be one of ${LATENCY_STATS.join(", ")}`).optional(),
  view: z.literal("curve", "must be curve").optional().describe("Only the drawn curves, without their histories"),
});
export type PerformanceQuery = z.infer<typeof performanceQuerySchema>;

export const workloadSchema = z.object({
  model: z.string().nullable(),
  lengths: z.string().nullable(),
  models: z.array(z.string()),
  allLengths: z.array(z.string()),
});
export type Workload = z.infer<typeof workloadSchema>;

const curveSchema = z.object({
  key: z.string(),
  hardware: z.string().nullable(),
  label: z.string(),
  gpus: z.number().nullable(),
  streaming: z.boolean().nullable(),
  runs: z.number(),
  drawn: z.boolean(),
  line: z.number().describe("Tells apart the lines of one hardware"),
  curve: z.array(plottedRunSchema).describe("The latest run at each concurrency"),
  overTime: z.array(plottedRunSchema).describe("The history of its one case at the chosen concurrency"),
});
export type PerformanceCurve = z.infer<typeof curveSchema>;

export const performanceSchema = workloadSchema.extend({
  concurrency: z.number().nullable(),
  concurrencies: z.array(z.number()),
  stats: z.array(z.string()).describe("The latency statistics that the curves have"),
  charted: z.object({ stat: z.string(), throughputs: z.array(z.string()), latencies: z.array(z.string()) }),
  setups: z.array(curveSchema),
});
export type Performance = z.infer<typeof performanceSchema>;
