/** One build held against another. The page, the API, the command line and the reports all show this. */

import { z } from "zod";
import { queryText } from "@/lib/domain/api/queries";
import { reasonSchema } from "@/lib/domain/explanation/explanation";
import { differenceSchema } from "@/lib/domain/regressions/trends";
import { KINDS } from "@/lib/domain/runs/fields";
import { caseFilterSchema } from "@/lib/domain/runs/filters";
import { caseFieldsSchema } from "@/lib/domain/runs/run";
import { pairedTestSchema } from "@/lib/domain/samples/samples";
import { CASE_STATUSES, COVERAGE_STATES, CURVE_METRICS, PROBLEMS } from "./constants";
import { waiverSchema } from "./waivers";

const maybeText = z.string().nullable();
const maybeNumber = z.number().nullable();

export const COMPARISON_VERDICTS = ["pass", "fail", "incomplete"] as const;
export type ComparisonVerdict = (typeof COMPARISON_VERDICTS)[number];

/** Worst first. */
export const EFFECTS = ["fail", "incomplete", "none"] as const;
export type Effect = (typeof EFFECTS)[number];

export const REF_KINDS = ["build", "baseline", "run", "branch"] as const;
export type RefKind = (typeof REF_KINDS)[number];

const refOf = (pattern: RegExp, form: string) =>
  z.string(form).max(600, "must be 600 characters at most").regex(pattern, form);
const refSchema = refOf(/^(?:build|baseline|run):\s*\S/, "must be build:NAME, baseline:NAME or run:ID");
/** A branch has no results of its own, only references for those of a head. */
export const baseRefSchema = refOf(
  /^(?:build|baseline|run|branch):\s*\S/,
  "must be build:NAME, baseline:NAME or run:ID, or branch:NAME for a pull request",
);

/** For a reference that `refSchema` has passed. */
export function parseRef(ref: string): { kind: RefKind; name: string } {
  const colon = ref.indexOf(":");
  return { kind: ref.slice(0, colon) as RefKind, name: ref.slice(colon + 1).trim() };
}

export const compareQuerySchema = caseFilterSchema.pick({ hardware: true, model: true, kind: true }).extend({
  base: baseRefSchema.describe("As head; or branch:NAME, for that branch's current references of what the head ran"),
  head: refSchema.describe("build:NAME, baseline:NAME, baseline:NAME@REVISION or run:ID"),
  headBranch: queryText
    .optional()
    .describe("Against a branch: whose runs are the head's, where several branches report its build's name"),
  plan: queryText.optional().describe("The name of a plan that the head must have run"),
});
export type CompareQuery = z.infer<typeof compareQuerySchema>;

const sideSchema = z.object({
  ref: z.string(),
  kind: z.enum(REF_KINDS),
  name: z.string(),
  revision: maybeNumber.describe("Of a baseline"),
  build: maybeText,
  runs: z.number(),
});
export type Side = z.infer<typeof sideSchema>;

const comparedMetricSchema = z.object({
  metric: z.string().describe("A metric's key, score for the gated score, or score.TASK/FILTER/METRIC for another"),
  base: z.number(),
  head: z.number(),
  change: maybeNumber.describe("Null when the base is zero"),
  limit: z.number().describe("How far the head may lie from the base by chance"),
  status: z.enum(["regressed", "improved", "steady"]),
  paired: pairedTestSchema
    .extend({ baseRunId: z.string(), headRunId: z.string() })
    .optional()
    .describe("For a score whose two sides have samples: how the same questions fared"),
});
export type ComparedMetric = z.infer<typeof comparedMetricSchema>;

/** A case, or a planned test that has never run and so has no case. */
const subjectSchema = caseFieldsSchema.extend({
  key: z.string().describe("Unique within one comparison"),
  caseId: maybeText,
  kind: z.enum(KINDS).nullable(),
  test: maybeText,
  title: z.string().describe("The model, or else the test's short name"),
  detail: z.string().describe("The load and the deployment"),
  label: z.string().describe("Title, hardware and detail in one line"),
});
export type Subject = z.infer<typeof subjectSchema>;

const comparedCaseSchema = subjectSchema
  .extend({
    status: z.enum(CASE_STATUSES),
    effect: z.enum(EFFECTS).describe("What it does to the verdict unless it is waived"),
    problems: z.array(z.enum(PROBLEMS)).describe("Each kind that it has, worst first. A waiver must cover them all"),
    sharesCase: z.boolean().describe("Whether its case has other tests, each in a row of its own"),
    waived: z.boolean(),
    waiver: waiverSchema
      .nullable()
      .describe("Also set, with waived false, when it has expired, is for another kind of problem, or the case passes"),
    reasons: z.array(z.string()).describe("The main one first"),
    metrics: z.array(comparedMetricSchema),
    explanation: reasonSchema.nullable().describe("Why it got slower, where a speed regressed"),
    accuracy: z
      .object({ task: z.string(), base: maybeNumber, head: z.number(), stderr: maybeNumber, threshold: maybeNumber })
      .nullable(),
    differences: z.array(differenceSchema),
    cutDown: z.boolean().describe("Whether every run of the head is shortened"),
    skipped: z.boolean().describe("Whether every run of the head was skipped"),
    baseRunIds: z.array(z.string()),
    headRunIds: z.array(z.string()).describe("The most telling first"),
  })
  .meta({ id: "ComparedCase" });
export type ComparedCase = z.infer<typeof comparedCaseSchema>;

const excusedCaseSchema = subjectSchema.extend({
  why: z.enum(["retired", "not-applicable", "overwritten"]),
  reason: z.string(),
});
export type ExcusedCase = z.infer<typeof excusedCaseSchema>;

const coverageRowSchema = z.object({
  test: z.string(),
  hardware: maybeText.describe("Null where any hardware will do"),
  state: z.enum(COVERAGE_STATES),
  reason: maybeText,
  runId: maybeText,
});
export type CoverageRow = z.infer<typeof coverageRowSchema>;

const coverageSchema = z.object({
  plan: z.object({ name: z.string(), revision: z.number() }).nullable(),
  counts: z.record(z.enum(COVERAGE_STATES), z.number()),
  tests: z.array(coverageRowSchema),
  leftPlan: z.array(z.string()).describe("Tests that the plan's previous revision had"),
});
export type Coverage = z.infer<typeof coverageSchema>;

const curveValues = z.partialRecord(z.enum(CURVE_METRICS), z.number());
const curveSchema = z.object({
  key: z.string(),
  model: maybeText,
  hardware: maybeText,
  title: z.string(),
  detail: z.string(),
  points: z.array(
    z.object({
      concurrency: z.number(),
      base: curveValues,
      head: curveValues,
      runId: maybeText,
      regressed: z.array(z.string()).describe("The metrics that regressed here"),
    }),
  ),
});
export type Curve = z.infer<typeof curveSchema>;

const hardwareMeanSchema = z.object({
  hardware: maybeText,
  metric: z.string().describe("output_throughput, or total_throughput where no case has that"),
  change: z.number().describe("The geometric mean of head ÷ base, less 1"),
  cases: z.number().describe("How many cases are in the mean"),
  leftOut: z.number().describe("Its other cases: those that failed, or lack the metric on a side"),
  improved: z.number().describe("Of all its cases"),
  regressed: z.number().describe("Of all its cases, waived ones included"),
});
export type HardwareMean = z.infer<typeof hardwareMeanSchema>;

export const comparisonSchema = z
  .object({
    verdict: z.enum(COMPARISON_VERDICTS),
    summary: z.string().describe("The answer, in one sentence"),
    base: sideSchema,
    head: sideSchema,
    means: z
      .array(hardwareMeanSchema)
      .describe("For each hardware with a throughput to compare. No part of the verdict"),
    counts: z.record(z.enum(CASE_STATUSES), z.number()).describe("Cases by status, waived ones included"),
    waived: z.number(),
    gaps: z.array(z.string()).describe("What makes it incomplete, besides its cases"),
    notes: z.array(z.string()).describe("Worth knowing, but no part of the verdict"),
    cases: z.array(comparedCaseSchema).describe("Worst first"),
    excused: z.array(excusedCaseSchema).describe("Cases that block nothing by their absence"),
    coverage: coverageSchema.nullable().describe("Null with no plan and no planned tests"),
    emptySelections: z.array(maybeText).describe("The hardware of each job that selected no tests"),
    differences: z.array(differenceSchema.extend({ cases: z.number() })),
    curves: z.array(curveSchema).describe("Concurrency sweeps, worst first"),
    digest: z.string().describe("Changes whenever what the verdict rests on does"),
  })
  .meta({ id: "Comparison" });
export type Comparison = z.infer<typeof comparisonSchema>;
