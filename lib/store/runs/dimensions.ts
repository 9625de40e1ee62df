/** The registry of `lib/domain/runs/dimensions.ts`, as SQL on "Run". */
import { uniq } from "es-toolkit";
import { type RawBuilder, sql } from "kysely";
import { type Dimension, rangeOf, type Value } from "@/lib/domain/runs/dimensions";
import { timeRangeOf } from "@/lib/domain/runs/filters";
import { allOf, type Condition } from "@/lib/store/query";
import { isInSummary, SUMMARY_FIELDS } from "./rows";

/** A user's key is a parameter. The others are literals, spelled as migration 002 spells its indexes. */
function asText({ path, type, column }: Dimension): RawBuilder<string | null> {
  if (column) return sql`${sql.id(column)}`;
  const [field, name = ""] = path;
  const summarised = field === "metrics" ? isInSummary(name) : SUMMARY_FIELDS.some((each) => each === field);
  const steps = path.map((step) => (summarised && type !== "mixed" ? sql.lit(step) : sql`${step}::text`));
  const parent = sql.join([sql.id(summarised ? "brief" : "detail"), ...steps.slice(0, -1)], sql` -> `);
  return sql`(${parent} ->> ${steps.at(-1)})`;
}

const ANY_NUMBER = "^-?[0-9]{1,99}(\\.[0-9]{1,99})?$";
/** Version 1.10 is not 1.1, so only a number that is written the usual way is grouped as one. */
const PLAIN_NUMBER = "^-?(0|[1-9][0-9]{0,8})(\\.[0-9]{0,5}[1-9])?$";

const numberIn = (text: RawBuilder<unknown>, pattern: string): RawBuilder<number | null> =>
  sql`CASE WHEN ${text} ~ ${sql.lit(pattern)} THEN ${text}::float8 END`;

/** What to sort and group by. For a model or a test that is its key, and not its spelling. */
export function comparable(dimension: Dimension): RawBuilder<Value | Date> {
  const [text, { type, column }] = [asText(dimension), dimension];
  // As JSON, 64 sorts before 128, and both apart from words.
  if (type === "mixed") return sql`coalesce(to_jsonb(${numberIn(text, PLAIN_NUMBER)}), to_jsonb(nullif(${text}, '')))`;
  return column || type === "text" ? text : sql`(${text}::${sql.raw(sqlTypeOf(dimension))})`;
}

export function sqlTypeOf({ type, column }: Dimension): "text" | "boolean" | "timestamp" | "jsonb" | "int" | "float8" {
  if (type === "number") return column ? "int" : "float8";
  return type === "time" ? "timestamp" : type === "mixed" ? "jsonb" : type;
}

export function matching(dimension: Dimension, given: string): Condition {
  const [text, { type, column, normalise, several }] = [asText(dimension), dimension];
  const range = type === "number" || (type === "mixed" && given.includes("..")) ? rangeOf(given) : null;
  if (type === "time") {
    const { from, to } = timeRangeOf(given) ?? {};
    return allOf([from && sql<boolean>`${text} >= ${new Date(from)}`, to && sql<boolean>`${text} <= ${new Date(to)}`]);
  }
  // Compared with a float, an integer column would lose its index.
  if (type === "number" && column && /^\d{1,10}$/.test(given)) return sql`${text} = ${sql.lit(Number(given))}`;
  if (range) {
    const number = type === "mixed" ? numberIn(text, ANY_NUMBER) : comparable(dimension);
    return allOf([
      range.from !== undefined && sql<boolean>`${number} >= ${range.from}::float8`,
      range.to !== undefined && sql<boolean>`${number} <= ${range.to}::float8`,
    ]);
  }
  const stored = (several ? given.split(",") : [given]).map((each) => normalise?.(each) ?? each);
  return sql`${text} IN (${sql.join(uniq(several ? [given, ...stored] : stored))})`;
}
