/** What a follower and the board say to one another. */
import { z } from "zod";
import { settingsSchema } from "@/lib/domain/settings/settings";
import { liveDetailSchema, liveStatusSchema } from "./live-run";

/** Further files are sent when the test ends. */
export const MOST_FOLLOWED_FILES = 1000;

const count = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1);

export const beginningSchema = z.strictObject({
  fields: z.record(z.string(), z.string()).describe("As a post's"),
  status: liveStatusSchema,
});
export type Beginning = z.infer<typeof beginningSchema>;

export const receivedSchema = z.object({ received: count.describe("How many pieces the board has") });

export const begunSchema = receivedSchema.extend({
  url: z.string(),
  settings: settingsSchema.pick({ aliases: true, gateRules: true, logPatterns: true }),
});
export type Begun = z.infer<typeof begunSchema>;
export type LiveSettings = Begun["settings"];

const liveFileSchema = z.object({
  id: count,
  name: z.string().max(4096),
  original: z
    .object({ sha256: z.string().regex(/^[0-9a-f]{64}$/), secrets: count })
    .optional()
    .describe("Of the file before its secrets were masked, so that a later push of it is known for a retry"),
});
export type LiveFile = z.infer<typeof liveFileSchema>;

export const updateSchema = z.strictObject({
  first: count.describe("The number of the first of these pieces"),
  pieces: z.array(z.object({ file: count, data: z.base64().describe("New bytes, masked and in gzip") })),
  files: z
    .array(liveFileSchema)
    .max(MOST_FOLLOWED_FILES)
    .optional()
    .describe("When they have changed. Those of one name are joined, and one that is left out is dropped"),
  status: liveStatusSchema.optional(),
  detail: liveDetailSchema.optional(),
});
export type Update = z.infer<typeof updateSchema>;

export const finishQuerySchema = z.object({
  pieces: z.coerce.number().pipe(count).describe("How many the board should have"),
  trouble: z
    .string()
    .max(2000)
    .optional()
    .describe("How the test ended badly. It becomes `incomplete` unless a run fails or is invalid by itself"),
});
export type FinishQuery = z.infer<typeof finishQuerySchema>;
