import { z } from "zod";

export const silenceSchema = z
  .object({
    from: z.number().describe("Seconds after the load began"),
    seconds: z.number(),
    inFlight: z.number().describe("Requests that were open when it ended"),
  })
  .describe("A time in which requests were open, and none got its first token or finished");
export type Silence = z.infer<typeof silenceSchema>;
