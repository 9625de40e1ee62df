import { z } from "zod";
import { anyOf, pageQuery } from "@/lib/domain/api/queries";
import { BRANCH_ROLES } from "@/lib/domain/runs/branches";
import { longText, shortText } from "@/lib/domain/runs/fields";
import { caseFieldsSchema, type RunSummary, type Score } from "@/lib/domain/runs/run";

/** A run as a comparison reads it and a baseline freezes it. */
export interface ReleaseRun extends RunSummary {
  scores: Score[];
}

const maybeText = z.string().nullable();
const ids = z.array(shortText, "must be a list of ids").min(1, "must not be empty").max(20_000);

/** A name that ends like `@2` would read as a revision of another baseline. */
export const baselineName = shortText.refine((name) => !/@\d+$/.test(name), "must not end in @ and a number");

const sourceShape = {
  build: shortText.optional().describe("Take this build's runs"),
  runIds: ids.optional().describe("Or take these runs"),
};
const hasOneSource = ({ build, runIds }: { build?: string; runIds?: string[] }): boolean => !build !== !runIds;
const ONE_SOURCE = "must give a build or runIds, and not both";

export const newBaselineSchema = z
  .strictObject({ name: baselineName, ...sourceShape, note: longText.nullish() })
  .refine(hasOneSource, ONE_SOURCE);
export type NewBaseline = z.infer<typeof newBaselineSchema>;

export const newRevisionSchema = z
  .strictObject({ ...sourceShape, caseIds: ids.optional().describe("Take only these cases"), note: longText })
  .refine(hasOneSource, ONE_SOURCE);
export type NewRevision = z.infer<typeof newRevisionSchema>;

const baselineSummarySchema = z.object({
  cases: z.number(),
  runs: z.number(),
  leftOut: z.number(),
  hardware: z.array(z.string()),
  change: z.string().describe("What this revision did"),
});
export type BaselineSummary = z.infer<typeof baselineSummarySchema>;

export const baselineRowSchema = z.object({
  name: z.string(),
  revision: z.number(),
  build: maybeText,
  author: z.string(),
  note: maybeText,
  createdAt: z.string(),
  summary: baselineSummarySchema,
});
export type BaselineRow = z.infer<typeof baselineRowSchema>;

const frozenRunSchema = caseFieldsSchema.extend({
  id: z.string(),
  caseId: z.string(),
  test: maybeText,
  build: maybeText,
  startedAt: z.string(),
  metrics: z.record(z.string(), z.number()),
  score: z.number().nullable(),
});
export type FrozenRun = z.infer<typeof frozenRunSchema>;

const LEFT_OUT_AS = ["failed", "invalid", "cut-down"] as const;
export type LeftOutAs = (typeof LEFT_OUT_AS)[number];

export const baselineSchema = baselineRowSchema
  .extend({
    runs: z.array(frozenRunSchema),
    leftOut: z
      .array(frozenRunSchema.extend({ as: z.enum(LEFT_OUT_AS), reason: z.string() }))
      .describe("Runs that give no reference numbers"),
    revisions: z.array(baselineRowSchema).describe("Newest first"),
  })
  .meta({ id: "Baseline" });
export type Baseline = z.infer<typeof baselineSchema>;

export const buildSchema = z.object({
  name: z.string(),
  branch: maybeText.describe("The one whose runs are the build's"),
  branchRole: z.enum(BRANCH_ROLES),
  runs: z.number(),
  firstAt: maybeText.describe("When it was first tested, or else planned"),
  lastAt: maybeText.describe("When its latest run started. Null for a build that has only planned tests"),
});
export type Build = z.infer<typeof buildSchema>;

export const buildQuerySchema = pageQuery.extend({
  branchRole: anyOf(BRANCH_ROLES).optional().describe("Only builds of such branches, with commas"),
});
export type BuildQuery = z.infer<typeof buildQuerySchema>;
