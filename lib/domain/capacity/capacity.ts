import { z } from "zod";
import { listOf, queryAmount } from "@/lib/domain/api/queries";
import { limitsQuery } from "@/lib/domain/explore/limits-query";
import { runFilterSchema, valuesSchema } from "@/lib/domain/runs/filters";

export const capacityQuerySchema = runFilterSchema.extend({
  requestRate: queryAmount.describe("The requests a second to serve"),
  limits: limitsQuery,
});
export type CapacityQuery = z.infer<typeof capacityQuerySchema>;

const sizingSchema = z.object({
  hardware: z.string(),
  runIds: z.array(z.string()).describe("The repeats of the one configuration that each replica is"),
  replicas: z.number(),
  gpus: z.number().describe("Over all replicas"),
  costPerHour: z.number().nullable().describe("Null where the hardware has no price"),
  gpusPerReplica: z.number(),
  ratePerReplica: z.number().describe("Requests a second: the median of those runs"),
  rateFromTokens: z
    .boolean()
    .describe("A run has no request throughput, so its output throughput was divided by its output length"),
  limited: z.record(z.string(), z.number()).describe("The median of each limited metric"),
  deployment: z.string(),
  concurrency: z.number().nullable(),
  settings: valuesSchema.describe("The settings and labels that tell it from the others of its deployment"),
  startedAt: z.string().describe("Of its latest run"),
  failedRunIds: z.array(z.string()).describe("Runs of the same configuration that failed or were invalid"),
});
export type Sizing = z.infer<typeof sizingSchema>;

export const capacitySchema = listOf(sizingSchema).extend({
  unanswered: z
    .array(z.object({ hardware: z.string(), reason: z.string(), runIds: z.array(z.string()) }))
    .describe(
      "Each hardware that ran this workload and has no item. runIds are of the configuration that came nearest",
    ),
  currency: z.string(),
  warnings: z.array(z.string()),
});
export type Capacity = z.infer<typeof capacitySchema>;
