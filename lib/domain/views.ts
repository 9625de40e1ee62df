/** What the Overview, Performance and Accuracy pages are given. */
import { z } from "zod";
import { caseFilterSchema, queryText, queryWhole, runFilterSchema } from "./queries";
import { runRowSchema, scoreSchema, VERDICTS } from "./run";
import { metricLimitSchema } from "./trends";

const verdictCountsSchema = z.record(z.enum(VERDICTS), z.number());
export type VerdictCounts = z.infer<typeof verdictCountsSchema>;

export const overviewSchema = z.object({
  latest: z.array(
    z.object({
      hardware: z.string().nullable(),
      build: z.string().nullable(),
      branch: z.string(),
      startedAt: z.string(),
      counts: verdictCountsSchema,
      regressed: z.number(),
    }),
  ),
  attention: z.array(runRowSchema).describe("Failed and invalid runs of each hardware's latest build"),
  earlier: z.array(runRowSchema).describe("Older failures of cases that have not passed since"),
});
export type Overview = z.infer<typeof overviewSchema>;

const plottedRunSchema = runRowSchema
  .pick({
    id: true,
    caseId: true,
    build: true,
    startedAt: true,
    concurrency: true,
    verdict: true,
    cutDown: true,
    regressed: true,
    metrics: true,
  })
  .extend({ limits: z.array(metricLimitSchema).describe("Its limits on those metrics") });
export type PlottedRun = z.infer<typeof plottedRunSchema>;

export const lengthsSchema = z.string().regex(/^(?:\d{1,9}|\?)\/(?:\d{1,9}|\?)$/, "must be ISL/OSL, such as 8192/1024");

export const LATENCY_STATS = ["p50", "p90", "p95", "p99", "mean"] as const;

export const performanceQuerySchema = caseFilterSchema.extend({
  ...runFilterSchema.pick({ branch: true, from: true, to: true }).shape,
  lengths: lengthsSchema.optional(),
  setups: queryText.optional().describe("The keys of the setups to draw, with commas"),
  linesPerHardware: queryWhole(1, 8).optional(),
  tokens: z
    .enum(["output", "total"], "must be output or total")
    .optional()
    .describe("With it, histories hold only the throughput of these tokens, and one statistic of each latency"),
  stat: z.enum(LATENCY_STATS, `must be one of ${LATENCY_STATS.join(", ")}`).optional(),
  view: z.literal("curve", "must be curve").optional().describe("Only the drawn setups, without their histories"),
});
export type PerformanceQuery = z.infer<typeof performanceQuerySchema>;

export const workloadSchema = z.object({
  model: z.string().nullable(),
  lengths: z.string().nullable(),
  models: z.array(z.string()),
  allLengths: z.array(z.string()),
});
export type Workload = z.infer<typeof workloadSchema>;

const setupSchema = z.object({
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
export type Setup = z.infer<typeof setupSchema>;

export const performanceSchema = workloadSchema.extend({
  concurrency: z.number().nullable(),
  concurrencies: z.array(z.number()),
  stats: z.array(z.string()).describe("The latency statistics that the curves have"),
  charted: z.object({ stat: z.string(), throughputs: z.array(z.string()), latencies: z.array(z.string()) }),
  setups: z.array(setupSchema),
});
export type Performance = z.infer<typeof performanceSchema>;

export const accuracyQuerySchema = runFilterSchema
  .pick({
    model: true,
    hardware: true,
    precision: true,
    framework: true,
    branch: true,
    build: true,
    from: true,
    to: true,
  })
  .extend({
    score: queryText.optional().describe("task/filter/metric. By default, each run's gated score"),
    models: queryWhole(1, 100).default(100),
  });
export type AccuracyQuery = z.infer<typeof accuracyQuerySchema>;

const scorePointSchema = runRowSchema
  .pick({ id: true, caseId: true, build: true, startedAt: true, hardware: true })
  .extend({
    setup: z.string(),
    value: z.number(),
    ...scoreSchema.pick({ stderr: true, samples: true }).shape,
    fullSamples: z.number().nullable().describe("The size of the whole set, where that is known"),
    threshold: z.number().nullable(),
    margin: z.number().nullable(),
    below: z.boolean(),
    limited: z.boolean(),
  });
export type ScorePoint = z.infer<typeof scorePointSchema>;

export const accuracySchema = z.object({
  scoreNames: z.array(z.string()),
  truncated: z.boolean().describe("Whether older scores were left out"),
  models: z.array(
    z.object({
      model: z.string().nullable(),
      score: z.string(),
      lowerIsBetter: z.boolean(),
      panels: z.array(
        z.object({
          hardware: z.string().nullable(),
          points: z.array(scorePointSchema),
          latest: scorePointSchema.describe("The lowest margin of the latest build"),
        }),
      ),
    }),
  ),
});
export type Accuracy = z.infer<typeof accuracySchema>;

export const boardSchema = z.object({
  empty: z.boolean(),
  lastRunAt: z.string().nullable().describe("When the latest run that counts started"),
  hardware: z
    .array(z.string())
    .describe("Those in Settings, then the rest. A hardware's place here gives it its colour"),
});
export type Board = z.infer<typeof boardSchema>;
