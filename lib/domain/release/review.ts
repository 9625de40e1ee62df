/** What the review and sign-off pages are given: a comparison's verdict, and as much of its evidence as they show. */
import { z } from "zod";
import { queryText, queryWhole } from "@/lib/domain/api/queries";
import { compareQuerySchema, comparisonSchema } from "./comparison";
import { CASE_STATUSES, COVERAGE_STATES, CURVE_METRICS } from "./constants";
import { signOffRowSchema } from "./sign-off";

const whole = comparisonSchema.shape;
const [comparedCase, coverage] = [whole.cases.element, whole.coverage.unwrap()];

export const REVIEW_STATUSES = [...CASE_STATUSES, "waived", "needs-baseline"] as const;
export type ReviewStatus = (typeof REVIEW_STATUSES)[number];

const more = queryWhole(0).default(0).describe("How many to list beyond those shown at first");

export const reviewViewSchema = compareQuerySchema.pick({ hardware: true, model: true, kind: true }).extend({
  status: z.enum(REVIEW_STATUSES, `must be one of ${REVIEW_STATUSES.join(", ")}`).optional(),
  metric: queryText.optional().describe("Of the changes. Without it, each case's largest"),
  moreCases: more,
  moreTests: more,
  moreCurves: more,
  moreDifferences: more,
  moreExcused: more,
});
export type ReviewView = z.infer<typeof reviewViewSchema>;
export type MoreOf = Extract<keyof ReviewView, `more${string}`>;

export const reviewQuerySchema = compareQuerySchema.extend(reviewViewSchema.shape);
export type ReviewQuery = z.infer<typeof reviewQuerySchema>;

export interface Part<T> {
  items: T[];
  total: number;
}
const partOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), total: z.number().describe("How many fit the filters") });
const notable = z.number().describe("How many of those need attention. They come first");

const chartedCase = comparedCase.pick({ key: true, title: true, hardware: true, detail: true, cutDown: true }).extend({
  runId: z.string().nullable(),
});
export type ChartedCase = z.infer<typeof chartedCase>;

const changeSchema = comparedCase.shape.metrics.element.extend({
  of: chartedCase,
  excess: z.number().describe("How many times its limit the change is. Below zero for the worse"),
});
export type ChartedChange = z.infer<typeof changeSchema>;

const winSchema = changeSchema.omit({ excess: true });

const scoreSchema = comparedCase.shape.accuracy.unwrap().extend({
  of: chartedCase,
  cases: z.number().describe("How many cases share this eval"),
  status: comparedCase.shape.metrics.element.shape.status,
  below: z.boolean().describe("Whether it misses its threshold"),
});
export type ChartedScore = z.infer<typeof scoreSchema>;

export const reviewSchema = comparisonSchema
  .pick({
    verdict: true,
    summary: true,
    base: true,
    head: true,
    means: true,
    gaps: true,
    notes: true,
    digest: true,
    emptySelections: true,
  })
  .extend({
    caseCount: z.number(),
    regressedCount: z.number().describe("Cases with a regression, waived or not"),
    offered: z.object({
      statuses: z.record(z.enum(REVIEW_STATUSES), z.number()),
      hardware: z.array(z.string()),
      models: z.array(z.string()),
      metrics: z.array(z.string()),
      curveMetrics: z.array(z.enum(CURVE_METRICS)),
    }),
    cases: partOf(comparedCase).extend({ notable }),
    coverage: coverage
      .extend({
        tests: partOf(coverage.shape.tests.element).extend({ notable }),
        byHardware: z.array(
          z.object({ hardware: z.string().nullable(), counts: z.record(z.enum(COVERAGE_STATES), z.number()) }),
        ),
      })
      .nullable(),
    wins: partOf(winSchema).describe("The improved cases of the whole comparison, largest gain first"),
    changes: partOf(changeSchema),
    scores: partOf(scoreSchema),
    curves: partOf(whole.curves.element),
    differences: partOf(whole.differences.element),
    excused: partOf(whole.excused.element),
  })
  .meta({ id: "Review" });
export type Review = z.infer<typeof reviewSchema>;

export const liveReviewSchema = reviewSchema.extend({
  asked: z.object({
    base: z.string(),
    head: z.string(),
    plan: z.string().nullable(),
    headBranch: z.string().nullable(),
  }),
});
export type LiveReview = z.infer<typeof liveReviewSchema>;

export const signedReviewSchema = signOffRowSchema.extend({ review: reviewSchema.describe("As it stood") });
export type SignedReview = z.infer<typeof signedReviewSchema>;
