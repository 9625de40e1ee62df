import { z } from "zod";

export const reparsedSchema = z.object({
  uploads: z.number(),
  runs: z.number(),
  changed: z.number(),
  added: z.number(),
  dropped: z.number().describe("Uploads left as they were, since retention dropped some of their files"),
  problems: z.array(z.string()),
  nextCursor: z.string().nullable().describe("Send it as cursor to go on"),
});
export type Reparsed = z.infer<typeof reparsedSchema>;
