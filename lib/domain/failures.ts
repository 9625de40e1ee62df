import { z } from "zod";
import { webLink } from "./fields";
import { queryFlag, queryText, queryWhole } from "./queries";
import type { Finding } from "./run";
import { caseSchema } from "./trends";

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
  firstSeen: z.string(),
  lastSeen: z.string(),
  firstBuild: maybeText,
  firstRunId: z.string(),
  lastRunId: z.string(),
  hardware: z.array(z.string()),
  models: z.array(z.string()),
  runsHit: z.number(),
  runsMade: z.number().describe("Runs of the affected cases since it was first seen"),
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
  passed: z.number(),
  failed: z.number(),
  lastAt: z.string(),
});
export type FlakyCase = z.infer<typeof flakyCaseSchema>;

export const linesQuerySchema = z.object({ from: queryWhole(1).default(1), count: queryWhole(1, 1000).default(200) });
export const linesSchema = z.object({
  from: z.number(),
  total: z.number(),
  lines: z.array(z.object({ text: z.string(), level: z.enum(["error", "warning"]).nullable() })),
});
export type Lines = z.infer<typeof linesSchema>;

export const searchQuerySchema = z.object({
  q: queryText.optional().describe("Text to find, in any case. Without it, the next error is found"),
  after: queryWhole(0).default(0).describe("The line to start from, which is itself passed over"),
  backward: queryFlag.default(false),
});
export type SearchQuery = z.infer<typeof searchQuerySchema>;
export const searchResultSchema = z.object({
  line: z.number().nullable(),
  resumeAfter: z.number().nullable().describe("Set when time ran out before the end: search again from here"),
});
export type SearchResult = z.infer<typeof searchResultSchema>;

export const artifactHash = z.string().regex(/^[0-9a-f]{64}$/, "must be 64 hexadecimal digits");
export const patternPreviewSchema = z.object({
  count: z.number(),
  complete: z.boolean(),
  matches: z.array(z.object({ line: z.number(), text: z.string() })),
});
export type PatternPreview = z.infer<typeof patternPreviewSchema>;
