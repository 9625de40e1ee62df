import { z } from "zod";

export const silenceSchema = z
  .object({
    from: z.number().describe("Seconds after the load began"),
    seconds: z.number(),
    inFlight: z.number().describe("Requests that were open when it ended"),
    answering: z.number().describe("Those of them that had their first token"),
    finished: z.number().describe("Requests that had ended before it"),
  })
  .describe("A time in which requests were open, and none got its first token or finished");
export type Silence = z.infer<typeof silenceSchema>;
