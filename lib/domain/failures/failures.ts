import { z } from "zod";
import { caseSchema } from "@/lib/domain/regressions/trends";
import { webLink } from "@/lib/domain/runs/fields";
import { filterParamsSchema } from "@/lib/domain/runs/filters";
import type { Finding } from "@/lib/domain/runs/run";

const maybeText = z.string().nullable();

const statusSchema = z.enum(["new", "recurring", "known"]);
export type FailureStatus = z.infer<typeof statusSchema>;

export function failureStatus(bug: string | null, seenBefore: boolean): FailureStatus {
  return bug ? "known" : seenBefore ? "recurring" : "new";
}

/** The finding that a run is grouped by. Noise after a shutdown has the words of a real failure, and is none. */
export function failureOf([first]: Finding[]): Finding | null {
  return first?.severity === "fatal" || (first?.severity === "error" && first.role === "cause") ? first : null;
}

export const failureSchema = z.object({
  signature: z.string(),
  message: z.string(),
  severity: z.string(),
  causeKnown: z.boolean().describe("False where the logs held only symptoms"),
  firstSeen: z.string().describe("Whatever dates are asked for"),
  lastSeen: z.string(),
  firstBuild: maybeText,
  firstRunId: z.string(),
  lastRunId: z.string(),
  hardware: z.array(z.string()),
  models: z.array(z.string()),
  runsHit: z.number(),
  runsMade: z.number().describe("Runs of the affected cases since it was first seen"),
  filter: filterParamsSchema,
  bug: maybeText,
  status: statusSchema.describe("Known if a bug is linked. Else recurring if it has come again, whatever the filters"),
});
export type Failure = z.infer<typeof failureSchema>;

export const runFailureSchema = z.object({
  failure: failureSchema.nullable(),
  known: z.boolean().describe("Whether an earlier run had it, with or without a bug"),
  status: statusSchema.nullable().describe("Known if a bug is linked. Else recurring if an earlier run had it"),
});
export type RunFailure = z.infer<typeof runFailureSchema>;

export const bugLinkSchema = z.strictObject({ bug: webLink.nullable() });

export const flakyCaseSchema = z.object({
  case: caseSchema,
  build: z.string(),
  branch: z.string(),
  passed: z.number(),
  failed: z.number(),
  lastAt: z.string(),
});
export type FlakyCase = z.infer<typeof flakyCaseSchema>;
