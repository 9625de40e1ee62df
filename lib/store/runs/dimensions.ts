/** The registry of `lib/domain/runs/dimensions.ts`, as SQL on "Run". */
import { uniq } from "es-toolkit";
import { type RawBuilder, sql } from "kysely";
import { type Dimension, rangeOf, type Value } from "@/lib/domain/runs/dimensions";
import { allOf, type Condition } from "@/lib/store/query";
import { isInSummary, SUMMARY_FIELDS } from "./rows";

/** A user's key stays a parameter. The others are literals, spelled as migration 002 spells its indexes. */
function inJson({ path, type }: Dimension, last: "->" | "->>"): RawBuilder<string | null> {
  const [field = "", name] = path;
  const summarised = field === "metrics" ? isInSummary(name ?? "") : SUMMARY_FIELDS.some((each) => each === field);
  const steps = path.map((step) => (summarised && type !== "mixed" ? sql.lit(step) : sql`${step}::text`));
  const parent = sql.join([sql.id(summarised ? "brief" : "detail"), ...steps.slice(0, -1)], sql` -> `);
  return sql`(${parent} ${sql.raw(last)} ${steps.at(-1)})`;
}

/** What to compare and group by. For a model or a test that is its key, and not its spelling. */
export function comparable(dimension: Dimension): RawBuilder<Value | Date> {
  if (dimension.column) return sql.id(dimension.column).$castTo();
  // As JSON, numbers sort as numbers and stay apart from text.
  if (dimension.type === "mixed" || dimension.type === "boolean")
    return sql`nullif(${inJson(dimension, "->")}, 'null')`;
  return dimension.type === "number" ? sql`(${inJson(dimension, "->>")}::float8)` : inJson(dimension, "->>");
}

export function matching(dimension: Dimension, given: string): Condition {
  const { type, normalise, several } = dimension;
  const range = type === "number" || type === "mixed" ? rangeOf(given) : null;
  if (type === "time") return sql`${comparable(dimension)} = ${new Date(given)}`;
  if (range && type === "number" && range.from === range.to && dimension.column)
    // The column is an integer, and compared with a float it would lose its index.
    return sql`${comparable(dimension)} = ${Number.isSafeInteger(range.from) ? sql.lit(range.from) : null}`;
  const text = dimension.column ? comparable(dimension) : inJson(dimension, "->>");
  if (!range) {
    const typed = several ? [given, ...given.split(",")] : [given];
    const stored = uniq([...(several ? typed : []), ...typed.map((each) => normalise?.(each) ?? each)]);
    return sql`${text} IN (${sql.join(stored)})`;
  }
  const asNumber = sql`CASE WHEN ${text} ~ '^-?[0-9]{1,99}(\\.[0-9]{1,99})?$' THEN ${text}::float8 END`;
  const number = type === "number" ? comparable(dimension) : asNumber;
  const within = allOf([
    range.from !== undefined && sql<boolean>`${number} >= ${range.from}::float8`,
    range.to !== undefined && sql<boolean>`${number} <= ${range.to}::float8`,
  ]);
  return type === "mixed" ? sql`(${text} = ${given} OR ${within})` : within;
}
