import { z } from "zod";
import { queryText, queryWhole } from "@/lib/domain/api/queries";
import { runFilterSchema } from "@/lib/domain/runs/filters";
import { runRowSchema, scoreSchema } from "@/lib/domain/runs/run";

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
