import { z } from "zod";
import { queryFlag, queryText, queryWhole } from "@/lib/domain/api/queries";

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
