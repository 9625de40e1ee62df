import { z } from "zod";
import { pageQuery, queryAmount, queryFlag, queryText, queryUntil } from "@/lib/domain/api/queries";
import { lengthsSchema, workloadSchema } from "@/lib/domain/performance/performance";
import { caseFilterSchema } from "@/lib/domain/runs/filters";
import { verdictSchema } from "@/lib/domain/runs/run";

const FRONTIER_AXES = ["user_throughput", "ttft", "e2e"] as const;
export type FrontierAxis = (typeof FRONTIER_AXES)[number];

const maybeNumber = z.number().nullable();

export const frontierQuerySchema = caseFilterSchema.omit({ concurrency: true }).extend({
  lengths: lengthsSchema.optional(),
  x: z.enum(FRONTIER_AXES, `must be one of ${FRONTIER_AXES.join(", ")}`).default("user_throughput"),
  at: queryAmount.optional().describe("The target: tokens/s per user, or ms on a latency axis"),
  maxTtft: queryAmount.optional().describe("Leaves out runs whose p99 TTFT, in ms, is over this or unknown"),
  asOf: queryUntil.optional(),
  build: queryText.optional().describe("As of this build's last run"),
  branch: queryText.optional().describe("Main, unless this names another"),
  study: queryText.optional().describe("In place of the board's own runs. Each point is the median of its repeats"),
  relativeTo: queryText.optional(),
});
export type FrontierQuery = z.infer<typeof frontierQuerySchema>;

const frontierPointSchema = z.object({
  runId: z.string(),
  repeats: z.number().describe("How many runs it is the median of. runId is the latest"),
  x: z.number(),
  y: z.number(),
  concurrency: maybeNumber,
  gpus: maybeNumber,
  setup: z.string().describe("Its deployment, in words"),
  verdict: verdictSchema,
  branch: z.string(),
  build: z.string().nullable(),
  startedAt: z.string(),
  ageDays: z.number(),
  tokensPerJoule: maybeNumber,
});
export type FrontierPoint = z.infer<typeof frontierPointSchema>;

/** Past this many times its best measured run, an interpolated value says more of the gap than of the hardware. */
export const WIDE_GAP = 1.5;

const atTargetSchema = z.object({
  hardware: z.string(),
  value: maybeNumber.describe("Interpolated along the frontier, and null outside the measured range"),
  reach: z
    .enum(["between", "gap", "beats", "misses"])
    .describe(
      `Whether the target lies between two runs, in a gap where value is over ${WIDE_GAP} times best, or is beaten or missed by the whole frontier`,
    ),
  ratio: maybeNumber,
  best: frontierPointSchema.nullable().describe("The best measured run that meets the target"),
  bestRatio: maybeNumber,
  costPerMillionTokens: maybeNumber.describe("Of the best measured run's output tokens"),
});
export type AtTarget = z.infer<typeof atTargetSchema>;

export const frontierSchema = workloadSchema.extend({
  asOf: z.string().nullable(),
  curves: z.array(
    z.object({ hardware: z.string(), points: z.array(frontierPointSchema), others: z.array(frontierPointSchema) }),
  ),
  relativeTo: z.string().nullable(),
  at: z.array(atTargetSchema),
  targetLimits: z
    .record(z.string(), z.number())
    .describe("The target as max.METRIC and min.METRIC, on metrics that these runs have"),
  currency: z.string(),
  cautions: z.array(z.string()),
  allHardware: z.array(z.string()).describe("With those that the query leaves out"),
  precisions: z.array(z.string()),
  frameworks: z.array(z.string()),
});
export type Frontier = z.infer<typeof frontierSchema>;

export const gridQuerySchema = frontierQuerySchema.omit({ study: true }).extend({
  ...pageQuery.shape,
  limit: pageQuery.shape.limit.describe("How many models"),
  oneModel: queryFlag.optional().describe("Only the model that is asked for"),
});
export type GridQuery = z.infer<typeof gridQuerySchema>;

export const gridSchema = z.object({
  total: z.number().describe("Models, on all pages"),
  nextCursor: z.string().nullable(),
  hardware: z.array(z.string()),
  rows: z.array(
    z.object({
      model: z.string(),
      concurrency: z.number(),
      cells: z.array(
        z
          .object({
            runId: z.string(),
            verdict: verdictSchema,
            cutDown: z.boolean(),
            cases: z.number(),
            startedAt: z.string(),
          })
          .nullable()
          .describe("Null where it never ran"),
      ),
    }),
  ),
});
export type Grid = z.infer<typeof gridSchema>;
