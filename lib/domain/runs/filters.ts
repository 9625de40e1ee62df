import { z } from "zod";
import { anyOf, pageQuery, queryFlag, queryText, queryTime, queryUntil, queryWhole } from "@/lib/domain/api/queries";
import { isPresent } from "@/lib/util/collections";
import { BRANCH_ROLES } from "./branches";
import { PURPOSE_NAMES } from "./counting";
import { dimensionOf, rangeOf } from "./dimensions";
import { KINDS } from "./fields";
import { VERDICTS } from "./verdicts";

const A_DIMENSION = "must be a field, a metric, profile.KEY, env.KEY, label.KEY or metrics.KEY";
const MOST_DIMENSIONS = 40;

export const dimensionKey = queryText.refine((key) => dimensionOf(key) !== null, A_DIMENSION);
export const dimensionList = z
  .string()
  .max(4000)
  .refine((keys) => keys.split(",").every((key) => dimensionOf(key) !== null), `${A_DIMENSION}, or several with commas`)
  .refine((keys) => keys.split(",").length <= MOST_DIMENSIONS, `must be ${MOST_DIMENSIONS} at most`);

/** A time, a day, or a range of either that may lack an end. Null for other text. */
export function timeRangeOf(text: string): { from?: string; to?: string } | null {
  const ends = text.split("..");
  const from = queryTime.optional().safeParse(ends[0] || undefined);
  const to = queryUntil.optional().safeParse(ends.at(-1) || undefined);
  return ends.length <= 2 && from.success && to.success && (from.data || to.data)
    ? { from: from.data, to: to.data }
    : null;
}

/** These take one whole number wherever cases are filtered. A range of them is a filter like any other, in `where`. */
export function isRangeOfOwnFilter(key: string, given: string): boolean {
  return given.includes("..") && Object.hasOwn(caseFilterSchema.shape, key) && dimensionOf(key)?.type === "number";
}

const whereSchema = z.record(z.string(), queryText).superRefine((where, context) => {
  const refuse = (path: string[], message: string): void => context.addIssue({ code: "custom", path, message });
  if (Object.keys(where).length > MOST_DIMENSIONS) refuse([], `must be ${MOST_DIMENSIONS} filters at most`);
  for (const [key, given] of Object.entries(where)) {
    const type = dimensionOf(key)?.type;
    if (type === "number" && !rangeOf(given)) refuse([key], "must be a number, or a range such as 4..8 or ..2000");
    if (type === "time" && !timeRangeOf(given))
      refuse([key], "must be an ISO 8601 time, or a range such as 2026-05-01..2026-05-31");
    if (type === "boolean" && given !== "true" && given !== "false") refuse([key], "must be true or false");
  }
});

export const caseFilterSchema = z
  .object({
    model: queryText,
    hardware: queryText.describe("One, or several with commas"),
    kind: anyOf(KINDS),
    isl: queryWhole(0),
    osl: queryWhole(0),
    concurrency: queryWhole(1),
    precision: queryText,
    framework: queryText,
  })
  .partial();
export type CaseFilter = z.infer<typeof caseFilterSchema>;

export const runFilterSchema = caseFilterSchema.extend(
  z
    .object({
      build: queryText,
      branch: queryText,
      verdict: anyOf(VERDICTS),
      from: queryTime,
      to: queryUntil,
      q: queryText.describe("Words to find in the model, test, build, labels, reason and failure"),
      caseId: queryText,
      test: queryText,
      experiment: queryText,
      study: queryText,
      bisect: queryText,
      signature: queryText.describe("Runs with this log finding"),
      failure: queryText.describe("Runs whose failure has this signature"),
      regressed: queryFlag,
      unresolved: queryFlag.describe("Failed runs that no later full run of their test has cleared"),
      branchRole: anyOf(BRANCH_ROLES).describe("main, release or other, or several with commas"),
      countsFor: z
        .enum(PURPOSE_NAMES, `must be one of ${PURPOSE_NAMES.join(", ")}`)
        .describe("Only the runs that count for this"),
      without: dimensionList.describe("Runs that have none of these, with commas"),
      where: whereSchema.describe(
        "Any other field, profile.KEY, env.KEY, label.KEY or metric: gpus=8, ttft.p99=..2000",
      ),
    })
    .partial().shape,
);
export type RunFilter = z.infer<typeof runFilterSchema>;

export function needsNoSummary({ q, unresolved, countsFor }: RunFilter): boolean {
  return !q && !countsFor && unresolved === undefined;
}

/** The parameters of `GET /runs` that list just the runs behind a count. */
export const filterParamsSchema = z
  .record(z.string(), z.string())
  .describe("The parameters of GET /runs that list just these runs");

export function paramsOf({ where, ...filter }: Omit<RunFilter, "where"> & { where?: object }): Record<string, string> {
  const given = Object.entries({ ...where, ...filter }).filter(([, value]) => isPresent(value) && value !== "");
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

export const valuesSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));
export const columnsQuery = z.object({
  columns: dimensionList.optional().describe("More fields, settings, labels or metrics, with commas"),
});

export const runOrderSchema = z.object({
  sort: dimensionKey.default("startedAt").describe("Any field, profile.KEY, env.KEY, label.KEY or metric"),
  order: z.enum(["asc", "desc"], "must be asc or desc").default("desc"),
});
export const runQuerySchema = runFilterSchema.extend({ ...runOrderSchema.shape, ...pageQuery.shape });
export type RunQuery = z.infer<typeof runQuerySchema>;

export const FACETS = [
  "model",
  "hardware",
  "kind",
  "concurrency",
  "build",
  "branch",
  "verdict",
  "precision",
  "framework",
  "lengths",
] as const;
export type Facet = (typeof FACETS)[number];

/** The fields whose menus also offer the runs that have none. A run is of little use until it has both. */
export const OFTEN_UNSET = ["model", "hardware"] as const;

export const facetsSchema = z.record(
  z.enum([...FACETS, "without"]).describe("without lists those of model and hardware that some run lacks"),
  z.array(z.string()),
);
export type Facets = z.infer<typeof facetsSchema>;
