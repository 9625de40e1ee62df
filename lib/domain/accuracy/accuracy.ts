import { z } from "zod";
import { queryText, queryWhole } from "@/lib/domain/api/queries";
import { runFilterSchema } from "@/lib/domain/runs/filters";
import { type Gate, type RunSummary, runRowSchema, type Score, scoreSchema } from "@/lib/domain/runs/run";
import { EVAL_STATUSES } from "./statuses";

export const accuracyQuerySchema = runFilterSchema
  .pick({
    model: true,
    hardware: true,
    precision: true,
    framework: true,
    branch: true,
    branchRole: true,
    build: true,
    from: true,
    to: true,
  })
  .extend({
    score: queryText.optional().describe("task/filter/metric. By default, each run's gated score"),
    models: queryWhole(1, 100).default(100),
  });
export type AccuracyQuery = z.infer<typeof accuracyQuerySchema>;
export type EvalFilter = Omit<AccuracyQuery, "models">;

/** A run that has a score, or was meant to. */
export interface EvalRun extends RunSummary {
  uploadId: string;
  /** The same for the runs of a case that have one branch, test, model, precision, framework and gated score. */
  series: string;
  /** May be empty where only the gated score is asked for. */
  scores: Score[];
  failedGates: Gate[];
  scoresShared: boolean;
}

const evalSchema = runRowSchema
  .pick({ id: true, caseId: true, build: true, branch: true, test: true, startedAt: true, hardware: true })
  .extend({ setup: z.string().describe("The case, less its model and hardware") });

const scorePointSchema = evalSchema
  .extend({
    value: z.number(),
    ...scoreSchema.pick({ stderr: true, samples: true }).shape,
    fullSamples: z.number().nullable().describe("The size of the whole set, where that is known"),
    threshold: z.number().nullable(),
    margin: z.number().nullable(),
    below: z.boolean(),
    limited: z.boolean(),
  })
  .meta({ id: "ScorePoint" });
export type ScorePoint = z.infer<typeof scorePointSchema>;

const latestEvalSchema = evalSchema
  .extend({
    model: z.string().nullable(),
    status: z.enum(EVAL_STATUSES),
    reason: z.string().nullable().describe("What is wrong with it"),
    score: scorePointSchema.nullable(),
  })
  .meta({ id: "LatestEval" });
export type LatestEval = z.infer<typeof latestEvalSchema>;

export const accuracySchema = z.object({
  scoreNames: z.array(z.string()),
  truncated: z.boolean().describe("Whether older scores were left out of `points`"),
  onOtherBranches: z
    .boolean()
    .describe("Whether other branches are shown, since main and release branches have no eval"),
  counts: z.record(z.enum(EVAL_STATUSES), z.number()).describe("Every case's latest eval, of all models"),
  problems: z
    .array(latestEvalSchema)
    .describe("Each of those that is below, dropped, failed, invalid or unscored, worst first"),
  tightest: latestEvalSchema.nullable().describe("Of those that meet their thresholds, the one with the least margin"),
  moreModels: z.boolean().describe("Whether `models` was cut. The worst come first"),
  models: z.array(
    z.object({
      model: z.string().nullable(),
      score: z.string().describe("Empty for a model that has no score"),
      lowerIsBetter: z.boolean(),
      panels: z.array(
        z.object({
          hardware: z.string().nullable(),
          branch: z.string(),
          points: z.array(scorePointSchema),
          latest: scorePointSchema.describe("The worst of its cases' latest scores"),
          standing: latestEvalSchema.describe("The worst of its cases' latest evals, which may have no score"),
        }),
      ),
      unscored: z
        .array(latestEvalSchema)
        .describe("The standing of each hardware and branch that has no score to draw"),
    }),
  ),
});
export type Accuracy = z.infer<typeof accuracySchema>;
