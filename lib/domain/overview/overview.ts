import { z } from "zod";
import { filterParamsSchema } from "@/lib/domain/runs/filters";
import { runRowSchema } from "@/lib/domain/runs/run";
import { VERDICTS } from "@/lib/domain/runs/verdicts";

const verdictCountsSchema = z.record(z.enum(VERDICTS), z.number());

export const overviewSchema = z.object({
  latest: z.array(
    z.object({
      hardware: z.string().nullable(),
      build: z.string().nullable(),
      branch: z.string(),
      startedAt: z.string(),
      counts: verdictCountsSchema,
      regressed: z.number(),
      filter: filterParamsSchema,
    }),
  ),
  gaps: z
    .array(z.object({ build: z.string(), hardware: z.string().nullable(), planned: z.number() }))
    .describe("Where the newest build planned this many tests and has no results. With 0, a job selected none"),
  attention: z.array(runRowSchema).describe("Failed and invalid runs of each hardware's latest build, 100 at most"),
  earlier: z.array(runRowSchema).describe("Unresolved failures of other builds, 100 at most"),
  unresolved: z.number().describe("How many runs GET /runs?unresolved=true lists"),
});
export type Overview = z.infer<typeof overviewSchema>;

export const boardSchema = z.object({
  empty: z.boolean(),
  lastRunAt: z.string().nullable().describe("When the latest run that counts started"),
  hardware: z
    .array(z.string())
    .describe("Those in Settings, then the rest. A hardware's place here gives it its colour"),
});
export type Board = z.infer<typeof boardSchema>;
