/** A reviewer's word that something need not block a release: for a while (a waiver) or for good (an exemption). */

import { z } from "zod";
import { listOf, pageQuery, queryFlag, queryUntil } from "@/lib/domain/api/queries";
import { longText, shortText, testId, webLink } from "@/lib/domain/runs/fields";
import { PROBLEMS, USUAL_WAIVER_DAYS, WAIVER_STATES } from "./constants";

const maybeText = z.string().nullable();

const scopeShape = { caseId: maybeText, test: maybeText, hardware: maybeText };
const newScopeShape = {
  caseId: shortText.nullish(),
  test: testId.nullish().describe("A test id, or a function, class, file or folder of tests"),
  hardware: shortText.nullish().describe("Left out, every hardware"),
};
const namesOne = ({ caseId, test }: { caseId?: string | null; test?: string | null }): boolean => !caseId !== !test;
const NAME_ONE = "must name a caseId or a test, and not both";

export interface Scope {
  caseId: string | null;
  test: string | null;
  hardware: string | null;
  platform?: string | null;
}

export const newWaiverSchema = z
  .strictObject({
    ...newScopeShape,
    covers: z
      .array(z.enum(PROBLEMS, `must be one of ${PROBLEMS.join(", ")}`), "must be a list of kinds of problem")
      .min(1, "must name at least one kind of problem")
      .optional()
      .describe("Defaults to what is wrong with the case or test now"),
    bug: webLink,
    reason: longText,
    owner: shortText.optional().describe("Defaults to the token's name"),
    expiresAt: queryUntil.describe("A time, or a date whose whole day is included"),
  })
  .refine(namesOne, NAME_ONE);
export type NewWaiver = z.infer<typeof newWaiverSchema>;

export const waiverSchema = z
  .object({
    id: z.string(),
    ...scopeShape,
    platform: maybeText.describe("From an imported list: the hardware exactly as CI's stage names it"),
    covers: z.array(z.enum(PROBLEMS)).describe("The kinds of problem that it excuses"),
    bug: maybeText,
    reason: z.string(),
    owner: z.string(),
    expiresAt: z.string(),
    createdBy: z.string(),
    createdAt: z.string(),
  })
  .meta({ id: "Waiver" });
export type Waiver = z.infer<typeof waiverSchema>;

const waiverRowSchema = waiverSchema.extend({
  label: z.string().describe("The case or test, in words"),
  state: z.enum(WAIVER_STATES).describe("passing: still in force, but what it covers has passed since"),
  passingRunId: maybeText,
});
export type WaiverRow = z.infer<typeof waiverRowSchema>;

export const waiverQuerySchema = pageQuery.extend({
  state: z.enum(WAIVER_STATES, `must be one of ${WAIVER_STATES.join(", ")}`).optional(),
});
export const waiverListSchema = listOf(waiverRowSchema).extend({ counts: z.record(z.enum(WAIVER_STATES), z.number()) });
export type WaiverList = z.infer<typeof waiverListSchema>;

export const waiverImportQuerySchema = z.object({
  owner: shortText.optional(),
  expiresAt: queryUntil.optional().describe(`Defaults to ${USUAL_WAIVER_DAYS} days from now`),
  replace: queryFlag.optional().describe("Withdraws what earlier imports waived and this list does not"),
});
export type WaiverImportQuery = z.infer<typeof waiverImportQuerySchema>;
export const waiverImportSchema = z.object({
  imported: z.number(),
  alreadyWaived: z.number(),
  withdrawn: z.number(),
  warnings: z.array(z.string()),
});
export type WaiverImport = z.infer<typeof waiverImportSchema>;

const EXEMPTION_KINDS = ["retired", "not-applicable"] as const;
const exemptionKind = z.enum(EXEMPTION_KINDS, `must be one of ${EXEMPTION_KINDS.join(", ")}`);

export const newExemptionSchema = z
  .strictObject({ kind: exemptionKind, ...newScopeShape, reason: longText })
  .refine(namesOne, NAME_ONE)
  .refine(({ kind, caseId, hardware }) => kind === "retired" || Boolean(caseId ?? hardware), {
    path: ["hardware"],
    error: "must say where the test does not apply",
  });
export type NewExemption = z.infer<typeof newExemptionSchema>;

export const exemptionSchema = z
  .object({
    id: z.string(),
    kind: exemptionKind,
    ...scopeShape,
    reason: z.string(),
    createdBy: z.string(),
    createdAt: z.string(),
  })
  .meta({ id: "Exemption" });
export type Exemption = z.infer<typeof exemptionSchema>;

export const exemptionRowSchema = exemptionSchema.extend({ label: z.string() });
export type ExemptionRow = z.infer<typeof exemptionRowSchema>;

export function hasExpired({ expiresAt }: Pick<Waiver, "expiresAt">, now: number): boolean {
  return Date.parse(expiresAt) <= now;
}
