import { z } from "zod";
import { instant, KINDS } from "./fields";
import { completeTime } from "./read-fields";
import { VERDICTS } from "./run";

export function listOf<T extends z.ZodType>(
  item: T,
): z.ZodObject<{ items: z.ZodArray<T>; nextCursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export interface List<T> {
  items: T[];
  nextCursor: string | null;
}

export const queryText = z.string().max(600, "must be 600 characters at most");
export const queryWhole = (least: number, most = 2 ** 31 - 1) => {
  const error = `must be a whole number from ${least} to ${most.toLocaleString("en-US")}`;
  return z.coerce.number(error).int(error).min(least, error).max(most, error);
};
export const queryAmount = z.coerce.number("must be a number above 0").positive("must be a number above 0").max(1e12);
export const queryFlag = z.enum(["true", "false"], "must be true or false").transform((text) => text === "true");
const queryTime = z.string().transform(completeTime).pipe(instant);
/** A date alone, as an upper bound, includes the whole of that day. */
export const queryUntil = z
  .string()
  .transform((text) => (/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T23:59:59.999Z` : completeTime(text)))
  .pipe(instant);
const anyOf = (values: readonly string[]): z.ZodString =>
  z
    .string()
    .regex(new RegExp(`^(?:${values.join("|")})(?:,(?:${values.join("|")}))*$`), `must be one of ${values.join(", ")}`);

export const pageQuery = z.object({ limit: queryWhole(1, 500).default(50), cursor: z.string().max(2000).optional() });
export type PageQuery = z.infer<typeof pageQuery>;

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
      signature: queryText.describe("Runs with this log finding"),
      regressed: queryFlag,
    })
    .partial().shape,
);
export type RunFilter = z.infer<typeof runFilterSchema>;

const RUN_SORTS = [
  "startedAt",
  "model",
  "hardware",
  "concurrency",
  "verdict",
  "output_throughput",
  "ttft.p50",
  "tpot.p50",
  "e2e.p50",
  "score",
] as const;
export const runOrderSchema = z.object({
  sort: z.enum(RUN_SORTS, `must be one of ${RUN_SORTS.join(", ")}`).default("startedAt"),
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
export const facetsSchema = z.record(z.enum(FACETS), z.array(z.string()));
export type Facets = z.infer<typeof facetsSchema>;
