import { z } from "zod";
import { pageQuery, queryText } from "@/lib/domain/api/queries";
import { longText, shortText } from "@/lib/domain/runs/fields";
import { baselineName } from "./baselines";
import { baseRefSchema, COMPARISON_VERDICTS, comparisonSchema } from "./comparison";

const decision = z.enum(["approved", "rejected"], "must be approved or rejected");

export const newSignOffSchema = z.strictObject({
  build: shortText,
  base: baseRefSchema.refine(
    (ref) => !/^(?:run|branch):/.test(ref),
    "must be a baseline or a build, since a run or a branch does not say which cases are owed",
  ),
  plan: shortText.nullish(),
  decision,
  comment: longText.nullish().describe("Needed to approve anything but a pass"),
  promoteTo: baselineName.nullish().describe("Freezes an approved build as a new baseline of this name"),
  acceptRegressions: z
    .boolean("must be true or false")
    .optional()
    .describe(
      "Whether regressed numbers are promoted. Left out, a waived regression keeps the base's. One that was accepted on Trends is always promoted",
    ),
  digest: shortText.optional().describe("Of the comparison that was read. If it has changed since, the answer is 409"),
});
export type NewSignOff = z.infer<typeof newSignOffSchema>;

export const signOffRowSchema = z.object({
  id: z.string(),
  build: z.string(),
  decision,
  verdict: z.enum(COMPARISON_VERDICTS),
  comment: z.string().nullable(),
  by: z.string(),
  at: z.string(),
  promotedTo: z.string().nullable(),
});
export type SignOffRow = z.infer<typeof signOffRowSchema>;

export const signOffSchema = signOffRowSchema
  .extend({ comparison: comparisonSchema.describe("As it stood") })
  .meta({ id: "SignOff" });
export type SignOff = z.infer<typeof signOffSchema>;

export const signOffQuerySchema = pageQuery.extend({ build: queryText.optional() });
