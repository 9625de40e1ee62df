import { z } from "zod";
import { instant } from "@/lib/domain/runs/fields";
import { completeTime } from "@/lib/domain/runs/read-fields";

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
export const queryTime = z.string().transform(completeTime).pipe(instant);
/** A date alone, as an upper bound, includes the whole of that day. */
export const queryUntil = z
  .string()
  .transform((text) => (/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T23:59:59.999Z` : completeTime(text)))
  .pipe(instant);
export const anyOf = (values: readonly string[]): z.ZodString =>
  z
    .string()
    .regex(new RegExp(`^(?:${values.join("|")})(?:,(?:${values.join("|")}))*$`), `must be one of ${values.join(", ")}`);

export const pageQuery = z.object({ limit: queryWhole(1, 500).default(50), cursor: z.string().max(2000).optional() });
export type PageQuery = z.infer<typeof pageQuery>;
