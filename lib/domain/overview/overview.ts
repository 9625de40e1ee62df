import { z } from "zod";
import { runRowSchema, VERDICTS } from "@/lib/domain/runs/run";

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

export const boardSchema = z.object({
  empty: z.boolean(),
  lastRunAt: z.string().nullable().describe("When the latest run that counts started"),
  hardware: z
    .array(z.string())
    .describe("Those in Settings, then the rest. A hardware's place here gives it its colour"),
});
export type Board = z.infer<typeof boardSchema>;
