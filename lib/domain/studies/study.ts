import { z } from "zod";
import { leftOutSchema } from "@/lib/domain/explore/runs";
import { LATENCY_STATS } from "@/lib/domain/performance/performance";
import { dimensionKey, valuesSchema } from "@/lib/domain/runs/filters";
import { type Run, runRowSchema } from "@/lib/domain/runs/run";

export const MOST_STUDY_RUNS = 5000;

export type StudyRun = Omit<Run, "url" | "judgements" | "regressions" | "receivedAt" | HeavyPart>;
/** Parts of a run that a study's page has no use for. */
export const HEAVY_PARTS = ["artifacts", "findings", "logs", "gates", "errors", "harnessHits"] as const;
type HeavyPart = (typeof HEAVY_PARTS)[number];

export const studyRowSchema = z.object({
  name: z.string(),
  runs: z.number(),
  broken: z.number().describe("Runs that failed or are invalid, and were not excluded"),
  models: z.array(z.string()),
  hardware: z.array(z.string()),
  receivedAt: z.string().describe("When its latest run arrived"),
});
export type StudyRow = z.infer<typeof studyRowSchema>;

export const studyQuerySchema = z
  .object({
    x: dimensionKey.describe("What the curves run along. By default the load, or else a number that varies"),
    metric: dimensionKey.describe("What configurations are ranked by"),
    stat: z.enum(LATENCY_STATS, `must be one of ${LATENCY_STATS.join(", ")}`),
  })
  .partial();
export type StudyQuery = z.infer<typeof studyQuerySchema>;

export const measureSchema = z.object({
  median: z.number(),
  least: z.number(),
  most: z.number(),
  stderr: z.number().optional().describe("Of a score"),
});
export type Measure = z.infer<typeof measureSchema>;

const pointSchema = z.object({
  runIds: z.array(z.string()).describe("Its repeats"),
  caseId: z.string().nullable().describe("Null if its repeats are of several cases"),
  x: z.number().nullable(),
  values: valuesSchema.describe("Of the study's `differing`"),
  metrics: z.record(z.string(), measureSchema),
});
export type StudyPoint = z.infer<typeof pointSchema>;

const curveSchema = z.object({
  label: z.string().describe("What tells it from the others"),
  hardware: z.string().nullable(),
  points: z.array(pointSchema),
  failed: z.array(pointSchema).describe("Its failed runs, whose numbers are of the requests that finished"),
});
export type StudyCurve = z.infer<typeof curveSchema>;

const workloadSchema = z.object({
  label: z.string(),
  summary: z.string().nullable().describe("What its runs show of `metric`, in a sentence"),
  notes: z.array(z.string()).describe("What qualifies the summary"),
  cautions: z.array(z.string()),
  charted: z.array(z.string()).describe("Those of the study's that it has"),
  isSwept: z.boolean().describe("Whether any curve has points at two places"),
  curves: z.array(curveSchema).describe("The best first"),
});
export type StudyWorkload = z.infer<typeof workloadSchema>;

export const studySchema = studyRowSchema.extend({
  shared: valuesSchema.describe("What all its runs have in common"),
  differing: z.array(z.string()),
  x: z.string().nullable().describe("Null where nothing runs along an axis"),
  xChoices: z.array(z.string()),
  metric: z.string().nullable(),
  metricChoices: z.array(z.string()),
  stat: z.string().nullable(),
  statChoices: z.array(z.string()),
  charted: z.array(z.string()).describe("The metrics that its points have, `metric` first"),
  workloads: z.array(workloadSchema).describe("Runs with other lengths or tasks are never on one curve"),
  leftOut: z.array(leftOutSchema.extend(runRowSchema.pick({ summary: true, excluded: true, cutDown: true }).shape)),
  cautions: z.array(z.string()),
});
export type Study = z.infer<typeof studySchema>;
