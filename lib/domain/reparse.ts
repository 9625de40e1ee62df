import { z } from "zod";

export const reparsedSchema = z.object({
  uploads: z.number(),
  runs: z.number(),
  changed: z.number(),
  added: z.number(),
  problems: z.array(z.string()),
  nextCursor: z.string().nullable().describe("Send it as cursor to go on"),
});
export type Reparsed = z.infer<typeof reparsedSchema>;
