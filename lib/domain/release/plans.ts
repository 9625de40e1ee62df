/** The tests that a build must have run. */

import { z } from "zod";
import { queryFlag, queryText, queryWhole } from "@/lib/domain/api/queries";
import { shortText, testId } from "@/lib/domain/runs/fields";
import { BOUNDS } from "./constants";

const maybeText = z.string().nullable();

const MARKERS = ["SKIP", "XFAIL", "UNSTABLE", "TIMEOUT"] as const;
export type Marker = (typeof MARKERS)[number];

const conditionSchema = z.object({
  ranges: z.record(z.string(), z.partialRecord(z.enum(BOUNDS), z.number())),
  gpu: z.array(z.string()).describe("Globs, of which the hardware's name must match one"),
  terms: z.record(z.string(), z.string()),
});
export type Condition = z.infer<typeof conditionSchema>;

const listEntrySchema = z.object({
  test: z.string(),
  platform: maybeText,
  marker: z.enum(MARKERS).nullable(),
  reason: maybeText,
  timeoutMinutes: z.number().nullable(),
  condition: conditionSchema.nullable(),
});
export type ListEntry = z.infer<typeof listEntrySchema>;

export const planRowSchema = z.object({
  name: z.string(),
  revision: z.number(),
  author: z.string(),
  createdAt: z.string(),
  hardware: z.array(z.string()).describe("Each test is asked for on each of these. Empty: on any"),
  tests: z.number(),
});
export type PlanRow = z.infer<typeof planRowSchema>;

export const planSchema = planRowSchema
  .extend({
    source: z.string().describe("The list, as it was sent"),
    entries: z.array(listEntrySchema),
    added: z.array(z.string()).describe("Since the revision before"),
    left: z.array(z.string()).describe("Since the revision before"),
    warnings: z.array(z.string()),
    revisions: z.array(planRowSchema),
  })
  .meta({ id: "Plan" });
export type Plan = z.infer<typeof planSchema>;

export const planQuerySchema = z.object({
  hardware: queryText.optional().describe("With commas: the hardware that each test must run on"),
  onlyNew: queryFlag.optional().describe("Refuse if there is a plan of this name, and do not revise it"),
});
export const revisionQuerySchema = z.object({ revision: queryWhole(1).optional() });

export const newPlannedTestsSchema = z.strictObject({
  hardware: shortText.nullish().describe("Left out, any hardware will do"),
  branch: shortText
    .nullish()
    .describe("A plan of a branch that is not the build's own is ignored. Left out, it counts"),
  tests: z
    .array(testId, "must be a list of test ids")
    .max(20_000, "must be 20,000 tests at most")
    .describe("Empty for a job that selected nothing, which makes the build incomplete"),
});
export type NewPlannedTests = z.infer<typeof newPlannedTestsSchema>;

export const plannedTestsSchema = z.object({
  build: z.string(),
  tests: z.array(z.object({ test: z.string(), hardware: maybeText })),
  emptySelections: z.array(maybeText).describe("The hardware of each job that selected no tests"),
});
export type PlannedTests = z.infer<typeof plannedTestsSchema>;
