/** Runs as a table: its possible columns, its rows and its groups. */

import { z } from "zod";
import { listOf, pageQuery, queryFlag } from "@/lib/domain/api/queries";
import { dimensionsIn } from "./dimensions";
import {
  columnsQuery,
  dimensionList,
  filterParamsSchema,
  runFilterSchema,
  runQuerySchema,
  valuesSchema,
} from "./filters";
import { runRowSchema } from "./run";

export const dimensionInUseSchema = z.object({
  key: z.string(),
  label: z.string(),
  unit: z.string().nullable(),
  type: z
    .enum(["text", "number", "boolean", "time", "mixed"])
    .describe("A setting or a label is mixed: a number or text"),
});
export type DimensionInUse = z.infer<typeof dimensionInUseSchema>;

export const groupQuerySchema = runFilterSchema.extend({
  ...pageQuery.shape,
  by: dimensionList.describe("What to group by, with commas"),
  measures: dimensionList
    .refine((keys) => dimensionsIn(keys).every(({ type }) => type === "number"), "must be metrics or numeric fields")
    .optional()
    .describe("What to take each group's median of, with commas"),
});
export type GroupQuery = z.infer<typeof groupQuerySchema>;

export const runGroupSchema = z.object({
  group: valuesSchema,
  runs: z.number(),
  measured: z
    .number()
    .describe(
      "The runs that the medians are of: full, valid, on main unless branches are named, and no trial or excluded run",
    ),
  configurations: z.number().describe("How many cases, tests and serving settings the medians join"),
  medians: z.record(z.string(), z.number().nullable()),
  filter: filterParamsSchema,
});
export type RunGroup = z.infer<typeof runGroupSchema>;

/** Counting stops here, since past it the exact number tells a reader nothing. */
export const MOST_COUNTED = 10_000;

export const runRowsQuerySchema = runQuerySchema.extend({
  ...columnsQuery.shape,
  usual: queryFlag.optional().describe("Also gives the columns that suit these runs, and their values"),
  countUpTo: z.coerce.number().int().min(1).max(MOST_COUNTED).default(MOST_COUNTED).describe("Where counting stops"),
});
export type RunRowsQuery = z.infer<typeof runRowsQuerySchema>;

const usualColumnsSchema = z.object({
  differing: z.array(z.string()).describe("The fields, settings and labels that best tell the runs apart"),
  alsoDiffering: z.array(z.string()),
  figures: z.array(z.string()).describe("The main metrics that they have"),
  shared: valuesSchema,
});
export type UsualColumns = z.infer<typeof usualColumnsSchema>;

export const runRowsSchema = listOf(
  runRowSchema.extend({ values: valuesSchema.describe("Of the columns asked for") }),
).extend({
  total: z.number(),
  more: z.boolean().describe("Whether counting stopped at total"),
  usual: usualColumnsSchema.optional().describe("Of the runs on this page, and the latest that match"),
});
export type RunRows = z.infer<typeof runRowsSchema>;
