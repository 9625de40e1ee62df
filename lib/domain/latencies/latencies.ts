/** What the pictures of a run's latencies are drawn from. Every latency is in milliseconds. */
import { z } from "zod";
import { LATENCIES, REQUEST_LATENCIES } from "./requests";

const pairs = z.array(z.tuple([z.number(), z.number()]));
const column = z.array(z.number().nullable());

const histogramSchema = z
  .object({ perDoubling: z.number(), first: z.number(), counts: z.array(z.number()) })
  .describe("Count i is of the latencies from 2 ^ ((first + i) / perDoubling) up to the next such edge");
export type Histogram = z.infer<typeof histogramSchema>;

const percentilesSchema = pairs.describe("Pairs of a percentile, from 0 to 100, and the latency at it");

const recordedSchema = z.object({
  percentiles: percentilesSchema,
  histogram: histogramSchema,
  byTime: pairs.describe("For each stretch of the load, its median sentAt (or else position) and median latency"),
  byInput: pairs.describe("For each range of input lengths, its median length and median latency"),
});
export type RecordedLatency = z.infer<typeof recordedSchema>;

const sampleSchema = z
  .object({
    position: z.array(z.number()).describe("From 1, in the order that the tool listed them"),
    line: column.describe("In the file, where it has a line for each request"),
    sentAt: column.describe("Seconds after the load began"),
    inputTokens: column,
    outputTokens: column,
    ttft: column,
    tpot: column,
    e2e: column,
  })
  .describe("As columns: an even sample of the requests, the ten slowest, and the slowest of each stretch of the load");
export type RequestSample = z.infer<typeof sampleSchema>;
export type SampledRequest = { [Column in keyof RequestSample]: number | null };

const requestLatenciesSchema = z.object({
  requests: z.number().describe("How many successful requests were recorded. All but the sample are of every one"),
  file: z.string().nullable().describe("The file that the sample's lines are in"),
  latencies: z.partialRecord(z.enum(REQUEST_LATENCIES), recordedSchema),
  sample: sampleSchema,
});
export type RequestLatencies = z.infer<typeof requestLatenciesSchema>;

export const runLatenciesSchema = z.object({
  distributions: z.array(
    z.object({
      metric: z.enum(LATENCIES),
      percentiles: percentilesSchema,
      fromRecords: z.boolean().describe("Otherwise they are just the percentiles that the tool reported"),
    }),
  ),
  records: requestLatenciesSchema.nullable(),
});
export type RunLatencies = z.infer<typeof runLatenciesSchema>;
