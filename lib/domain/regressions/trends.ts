/** Histories, regressions grouped for triage, and cases that stopped reporting. */
import { z } from "zod";
import { listOf, pageQuery, queryFlag, queryText, queryWhole } from "@/lib/domain/api/queries";
import { narrowedSchema } from "@/lib/domain/bisect/bisection";
import { reasonSchema } from "@/lib/domain/explanation/explanation";
import { LIMIT_SIDES } from "@/lib/domain/gates/metric-limits";
import { longText, webLink } from "@/lib/domain/runs/fields";
import { caseFilterSchema, runFilterSchema } from "@/lib/domain/runs/filters";
import { caseFieldsSchema, verdictSchema } from "@/lib/domain/runs/run";
import { notedSchema } from "@/lib/domain/triage/notes";
import { POINT_STATUSES } from "./judgement";

const maybeText = z.string().nullable();
const maybeNumber = z.number().nullable();

export const differenceSchema = z.object({ key: z.string(), base: maybeText, head: maybeText });

export const metricLimitSchema = z.object({ side: z.enum(LIMIT_SIDES), metric: z.string(), limit: z.number() });

export const caseSchema = caseFieldsSchema.extend({ id: z.string(), test: maybeText }).meta({ id: "Case" });
export type Case = z.infer<typeof caseSchema>;

export const runRefSchema = z.object({ runId: z.string(), build: maybeText, commit: maybeText, startedAt: z.string() });
export type RunRef = z.infer<typeof runRefSchema>;

const confirmed = z.boolean().describe("False while it may still be a blip");

const firstBadBuildSchema = z.object({
  lastGood: runRefSchema.nullable(),
  firstBad: runRefSchema,
  confirmed,
  confirmedIn: runRefSchema.nullable(),
  drift: z.boolean().describe("Whether the loss grew night by night. Its change is then the whole loss so far"),
  commitRange: maybeText.describe("A link, when both runs have commits and Settings has the repository"),
  differences: z.array(differenceSchema),
  changedSettings: z.array(differenceSchema).describe("The serving settings that changed in the first bad run"),
  recoveredIn: runRefSchema.nullable(),
  recoveredWith: z.array(differenceSchema).describe("The serving settings that had changed when it recovered"),
});
export type FirstBadBuild = z.infer<typeof firstBadBuildSchema>;

const trendPointSchema = z.object({
  runId: z.string(),
  startedAt: z.string(),
  drawnAt: z.string().describe("When it started; for a late run of an old build, when that build was tested"),
  build: maybeText,
  value: z.number(),
  status: z.enum(POINT_STATUSES),
  reference: maybeNumber,
  limit: maybeNumber,
  change: maybeNumber,
  verdict: verdictSchema,
  aside: maybeText.describe("Why it shapes no reference: a branch, a trial, a failure"),
});
export type TrendPoint = z.infer<typeof trendPointSchema>;

const latestFailureSchema = runRefSchema
  .omit({ commit: true })
  .extend({ verdict: verdictSchema })
  .nullable()
  .describe("The case's latest run, if it failed or is invalid");

const sensitivitySchema = z.object({
  inOneRun: z.number().describe("The smallest loss that the next run would show, nine times in ten"),
  inThreeNights: maybeNumber.describe("The same for a loss in this case alone that lasts three nights"),
  repeats: maybeNumber.describe("The runs of each of two builds that would show 3%. Null if 100 would not"),
  floor: z.number().describe("The least limit, however many repeats there are"),
});
export type Sensitivity = z.infer<typeof sensitivitySchema>;

const modesSchema = z.object({
  fact: z.string().describe("env.KEY or label.KEY"),
  gap: z.number().describe("How much higher the second mode is than the first"),
  modes: z.array(z.object({ values: z.array(z.string()), runs: z.number(), median: z.number() })),
  judgedApart: z.boolean(),
});
export type Modes = z.infer<typeof modesSchema>;

export const historyQuerySchema = runFilterSchema
  .pick({ from: true, to: true })
  .extend({ metric: queryText.optional() });
export type HistoryQuery = z.infer<typeof historyQuerySchema>;
export const historySchema = z.object({
  case: caseSchema,
  metric: z.string(),
  metrics: z.array(z.string()).describe("The metrics of the latest run that has any"),
  points: z.array(
    trendPointSchema.extend({
      explanation: z.string(),
      limits: z.array(metricLimitSchema).describe("What the run was held to on this metric"),
      onset: maybeText.describe("The first bad run of the regression that this point is part of"),
    }),
  ),
  changePoints: z.array(z.object({ runId: z.string(), change: z.number() })),
  markers: z
    .array(z.object({ runId: z.string(), differences: z.array(differenceSchema) }))
    .describe("Where the image, a serving setting or a dependency changed"),
  onsets: z
    .array(firstBadBuildSchema.extend({ change: z.number(), limit: z.number() }))
    .describe("This metric's regressions, oldest first"),
  sensitivity: sensitivitySchema.nullable(),
  modes: modesSchema
    .nullable()
    .describe("Two levels that its latest runs flip between, with the fact that explains them"),
  cautions: z.array(z.string()).describe("Where the history joins runs of several tests or load tools"),
  latestFailure: latestFailureSchema,
  failedInARow: z.number().describe("How many of its latest runs failed or are invalid"),
  truncated: z.boolean(),
});
export type History = z.infer<typeof historySchema>;

export const TRIAGE_STATES = ["open", "accepted", "dismissed", "recovered"] as const;
export type TriageState = (typeof TRIAGE_STATES)[number];

export const acceptSchema = z.strictObject({ reason: longText, bug: webLink.nullish() });
const acceptanceSchema = z.object({ by: z.string(), at: z.string(), reason: z.string(), bug: maybeText });
export type Acceptance = z.infer<typeof acceptanceSchema>;

const regressedCaseSchema = firstBadBuildSchema.extend({
  case: caseSchema,
  state: z.enum(TRIAGE_STATES),
  size: z.number().describe("The worst change, in multiples of its noise limit"),
  runsSince: z.number(),
  acceptance: acceptanceSchema.nullable(),
  metrics: z
    .array(z.object({ metric: z.string(), change: z.number(), limit: z.number(), recovered: z.boolean(), confirmed }))
    .describe("Those that are still worse first, then by size"),
});
export type RegressedCase = z.infer<typeof regressedCaseSchema>;

export const triageItemSchema = z.object({
  id: z.string().describe("It stays the same when the regression is accepted or recovers"),
  build: maybeText,
  startedAt: z.string(),
  state: z.enum(TRIAGE_STATES),
  confirmed: z.boolean().describe("Whether any of its cases is confirmed. False while it may still be a blip"),
  size: z.number(),
  summary: z.string(),
  acceptance: acceptanceSchema.nullable().describe("That of its worst accepted case. It stays after recovery"),
  ...notedSchema.shape,
  subject: z.string().describe("The models of all its cases, in words"),
  caseCount: z.number(),
  narrowed: narrowedSchema.nullable().describe("What runs of the builds in between leave of its range"),
  explanation: reasonSchema.nullable().describe("Why its worst case got slower. Null for a loss of accuracy"),
  cases: z.array(regressedCaseSchema).describe("The worst first"),
});
export type TriageItem = z.infer<typeof triageItemSchema>;

export const triageFilterSchema = caseFilterSchema.extend(runFilterSchema.pick({ caseId: true }).shape);
export type TriageFilter = z.infer<typeof triageFilterSchema>;

export const triageQuerySchema = triageFilterSchema.extend({
  ...runFilterSchema.pick({ from: true, to: true }).shape,
  ...pageQuery.shape,
  cases: queryWhole(1).optional().describe("At most this many cases of each regression"),
  id: queryText.optional().describe("Only this regression"),
  confirmed: queryFlag.optional().describe("Only those that are confirmed, or only those that are not"),
  state: z.enum(TRIAGE_STATES, `must be one of ${TRIAGE_STATES.join(", ")}`).optional(),
});
export type TriageQuery = z.infer<typeof triageQuerySchema>;
export const triageSchema = listOf(triageItemSchema).extend({ counts: z.record(z.enum(TRIAGE_STATES), z.number()) });
export type Triage = z.infer<typeof triageSchema>;

export const stoppedCaseSchema = z.object({
  case: caseSchema,
  lastAt: z.string(),
  usualDays: z.number(),
  silentDays: z.number(),
});
export type StoppedCase = z.infer<typeof stoppedCaseSchema>;

/** When a case that may have stopped reporting last ran, in epoch milliseconds. */
export interface QuietSpan {
  from: number;
  to: number;
  /** A case that runs seldom may have run before `from`, by this many times the span of its recent runs. */
  spans: number;
}

export const trendsQuerySchema = caseFilterSchema.extend({
  ...pageQuery.shape,
  metric: queryText.optional().describe("A headline metric. By default, each case's worst"),
});
export type TrendsQuery = z.infer<typeof trendsQuerySchema>;
const trendSchema = z.object({
  case: caseSchema,
  metric: z.string(),
  state: z.enum(TRIAGE_STATES).nullable(),
  change: maybeNumber,
  regression: firstBadBuildSchema.nullable().describe("The one that `state` and `change` are of"),
  latestFailure: latestFailureSchema,
  points: z.array(trendPointSchema),
});
export type Trend = z.infer<typeof trendSchema>;
export const trendsSchema = listOf(trendSchema).extend({
  total: z.number(),
  open: z.number(),
  confirmed: z.number().describe("How many of the open ones are confirmed"),
  single: z.number().describe("Cases left out for having only one run"),
});
export type Trends = z.infer<typeof trendsSchema>;
