/** Why one run is slower than another. */
import { z } from "zod";
import { queryText } from "@/lib/domain/api/queries";
import type { Run, RunSummary } from "@/lib/domain/runs/run";
import type { ServerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { CAUSES, PHASES, TOPICS } from "./causes";
import type { Silence } from "./silence";

const runRef = z
  .string("must be run:ID")
  .max(600, "must be 600 characters at most")
  .regex(/^run:\s*\S/, "must be run:ID");

export const explanationQuerySchema = z.object({
  base: runRef.describe("run:ID"),
  head: runRef.describe("run:ID"),
  regressed: queryText
    .optional()
    .describe("Metrics that are known to have regressed, with commas. A smaller change in them is explained"),
});
export type ExplanationQuery = z.infer<typeof explanationQuerySchema>;

export const reasonSchema = z
  .object({
    cause: z.enum(CAUSES).describe("none: nothing got worse. unknown: it did, and the files do not say why"),
    summary: z.string().describe("The answer, in a few sentences"),
    base: z.string().describe("A run's id"),
    head: z.string(),
  })
  .meta({ id: "Reason" });
export type Reason = z.infer<typeof reasonSchema>;

const claimSchema = z.object({ topic: z.enum(TOPICS), text: z.string() });
export type Claim = z.infer<typeof claimSchema>;

const splitSchema = z.object({
  parts: z
    .array(z.object({ phase: z.enum(PHASES), base: z.number(), head: z.number() }))
    .describe("Mean milliseconds of a request, in order"),
  source: z.string().describe("How they were told apart"),
});
export type Split = z.infer<typeof splitSchema>;

export const explanationSchema = z
  .object({
    ...reasonSchema.shape,
    evidence: z.array(z.string()).describe("Each claim, with its numbers"),
    claims: z.array(claimSchema).describe("The evidence again, with what each is about"),
    split: splitSchema.nullable(),
    differences: z.array(z.object({ key: z.string(), base: z.string().nullable(), head: z.string().nullable() })),
    commitRange: z.string().nullable().describe("A link, when both runs have commits and Settings has the repository"),
  })
  .meta({ id: "Explanation" });
export type Explanation = z.infer<typeof explanationSchema>;

/** A run beside one of the two, in the same build or upload. */
export type SweepRun = RunSummary & Partial<Pick<Run, "labels">> & { uploadId: string };

/** What explaining needs of a run. It has every metric. */
export type ExplainedRun = SweepRun &
  Pick<Run, "labels" | "requests" | "observations" | "gates"> & {
    /** Null without per-request records. */
    silences: Silence[] | null;
    /** Where its server metrics came from. */
    sources: ServerMetrics["sources"];
  };
