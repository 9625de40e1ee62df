/** What restore, verify and prune take and answer. */
import { z } from "zod";

/** Retention never drops a smaller file, so an upload of small files never has to ask about it. */
export const LEAST_BULKY_BYTES = 100_000;
const USUAL_BULKY_BYTES = 1_000_000;

export const damagedArtifactSchema = z.object({ sha256: z.string(), name: z.string(), problem: z.string() });
export type DamagedArtifact = z.infer<typeof damagedArtifactSchema>;

export const restoredSchema = z.object({
  madeAt: z.string().describe("The moment that the backup shows"),
  runs: z.number(),
  artifacts: z.number(),
  damaged: z.array(damagedArtifactSchema).describe("Files that were already damaged when the backup was made"),
});
export type Restored = z.infer<typeof restoredSchema>;

export const verifiedSchema = z.object({
  checked: z.number(),
  bytes: z.number(),
  dropped: z.number().describe("Files that retention dropped. They are not damage"),
  damaged: z.array(damagedArtifactSchema),
  nextCursor: z.string().nullable().describe("Send it as cursor to go on"),
});
export type Verified = z.infer<typeof verifiedSchema>;

export const retentionSchema = z.strictObject({
  days: z.number().positive().max(36_500).describe("Drop only files that nothing has posted for this many days"),
  minBytes: z.number().min(LEAST_BULKY_BYTES).default(USUAL_BULKY_BYTES).describe("Drop only files this large"),
  dryRun: z.boolean().default(false).describe("Count, and drop nothing"),
});
export type Retention = z.infer<typeof retentionSchema>;

export const prunedSchema = z.object({ dropped: z.number(), bytes: z.number().describe("As they were posted") });
export type Pruned = z.infer<typeof prunedSchema>;
