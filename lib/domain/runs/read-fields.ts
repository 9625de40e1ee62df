import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";
import { isCatalogMetric, suggestLimit } from "@/lib/domain/gates/limit-names";
import { isLimitSide, type LimitSide, limitsOf } from "@/lib/domain/gates/metric-limits";
import { Problem } from "@/lib/util/problem";
import { clip, isRecord, storableDeep } from "@/lib/util/text";
import {
  type Fields,
  fieldsSchema,
  type MapField,
  SCALAR_FIELDS,
  type ScalarField,
  type SettingsMap,
  scalarShape,
} from "./fields";

const MAP_PREFIXES = new Map<string, MapField>([
  ["profile", "profile"],
  ["env", "env"],
  ["label", "labels"],
  ["labels", "labels"],
]);
export const MOST_KEYS = 1000;
const MOST_WARNINGS = 20;
const LIKE_A_LIMIT = /^(?:[Mm](?:ax|in)(?:imum)?(?![a-z])|M(?:AX|IN)_)/;
const HOW_TO_LIMIT =
  "A limit is max.METRIC or min.METRIC, such as max.ttft.p99. A serving setting is profile.KEY, and a free tag is label.KEY.";
const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const BOOLEANS = new Map([
  ["true", true],
  ["1", true],
  ["yes", true],
  ["false", false],
  ["0", false],
  ["no", false],
]);

/** Other tools' files have a `max` and a `min` too. They are ours only where they name a metric of ours. */
export function isFieldName(name: string, value?: unknown): boolean {
  const [prefix = "", ...key] = name.split(".");
  if (!isLimitSide(prefix)) return Object.hasOwn(scalarShape, name) || MAP_PREFIXES.has(prefix);
  return key.length > 0 || (isRecord(value) && dottedEntries(value).some(([metric]) => isCatalogMetric(metric)));
}

export const isScalarField = (name: string): name is ScalarField => Object.hasOwn(scalarShape, name);

/** The map that a name such as `label.team` or `max.ttft.p99` begins with. */
export function mapNamed(prefix: string): MapField | LimitSide | undefined {
  return isLimitSide(prefix) ? prefix : MAP_PREFIXES.get(prefix);
}

export function dottedEntries(source: Record<string, unknown>, prefix = ""): [string, unknown][] {
  return Object.entries(source).flatMap(([key, value]): [string, unknown][] =>
    isRecord(value) ? dottedEntries(value, `${prefix}${key}.`) : [[prefix + key, value]],
  );
}

/** Nested settings become dotted keys. A list is kept as its JSON, and null as the word. */
export function flattenSettings(source: Record<string, unknown>, prefix = ""): SettingsMap {
  return Object.fromEntries(
    dottedEntries(source, prefix).map(([key, value]) => {
      const plain =
        typeof value === "string" ||
        typeof value === "boolean" ||
        (typeof value === "number" && Number.isFinite(value));
      return [key, plain ? value : clip(JSON.stringify(value) ?? "null", 4000)];
    }),
  );
}

const isBlank = (value: unknown): boolean => value === null || (typeof value === "string" && value.trim() === "");

/** Text that is no number is left for the schema to refuse. */
export const asNumber = (value: unknown): unknown =>
  typeof value === "string" && DECIMAL.test(value.trim()) ? Number(value) : value;

function flattenLimits(source: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    dottedEntries(source).flatMap(([metric, value]) => (isBlank(value) ? [] : [[metric.trim(), asNumber(value)]])),
  );
}

/** A date alone is midnight, and a time with no zone is UTC. Anything else is left for the schema to refuse. */
export function completeTime(text: string): string {
  const parts = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?\s?(Z|UTC|[+ -]\d\d:?\d\d)?)?$/i.exec(
    text.trim(),
  );
  if (!parts) return text;
  const [, date, minutes = "00:00", seconds = ":00", zone = "Z"] = parts;
  // An unescaped + in a query string arrives as a space.
  const offset = /^[zu]/i.test(zone) ? "Z" : `${zone[0] === "-" ? "-" : "+"}${zone.slice(1, 3)}:${zone.slice(-2)}`;
  return `${date}T${minutes}${seconds}${offset}`;
}

/** Forms and query strings carry only text, and YAML turns a build named 123 into a number. */
export function asFieldType(name: ScalarField, value: unknown): unknown {
  const type = scalarShape[name];
  if (typeof value === "number" && type instanceof z.ZodString) return String(value);
  if (typeof value !== "string") return value;
  const text = value.trim();
  if (name === "startedAt") return completeTime(text);
  if (name === "requestRate" && /^inf(inity)?$/i.test(text)) return undefined;
  if (type instanceof z.ZodNumber) return asNumber(text);
  if (type instanceof z.ZodBoolean) return BOOLEANS.get(text.toLowerCase()) ?? text;
  if (type instanceof z.ZodEnum) return text.toLowerCase();
  if (type instanceof z.ZodArray)
    return text
      .split(/,(?![^{]*\})/)
      .map((item) => item.trim())
      .filter(Boolean);
  return text;
}

/** A sentence on what an unknown name may have been meant as. */
export function fieldLike(name: string): string {
  const names = [
    ...SCALAR_FIELDS,
    ...["profile", "env", "label"].map((prefix) => `${prefix}.${name.split(".").slice(1).join(".") || "KEY"}`),
  ];
  const fold = (text: string): string => text.toLowerCase().replace(/[_-]/g, "").slice(0, 80);
  const nearest = closest(fold(name), names.map(fold));
  const suggestion = names.find((candidate) => fold(candidate) === nearest);
  const slips = distance(fold(name), nearest);
  const asField = (mostSlips: number): string | undefined =>
    slips <= mostSlips ? `Did you mean ${suggestion}?` : undefined;
  // The likeliest reading first: maxErrorRat is a field misspelt, and maxLatency a limit.
  return (
    asField(2) ??
    suggestLimit(name) ??
    (LIKE_A_LIMIT.test(name) ? (asField(nearest.length / 3) ?? HOW_TO_LIMIT) : asField(nearest.length / 2)) ??
    `The nearest field is ${suggestion}; a free tag is label.KEY.`
  );
}

/** Such a limit is kept, since it may be on a team's own metric, and a run that lacks the metric does not pass. */
function misnamedLimitWarnings(fields: Fields, where: string): string[] {
  return limitsOf(fields).flatMap(({ side, metric }) => {
    const hint = isCatalogMetric(metric) ? undefined : suggestLimit(`${side}.${metric}`);
    return hint ? [`${where}"${side}.${clip(metric, 80)}" names no built-in metric. ${hint}`] : [];
  });
}

function describeIssue(issue: z.core.$ZodIssue, input: unknown): string {
  const value = issue.path.reduce<unknown>(
    (inside, key) => (typeof inside === "object" && inside ? Reflect.get(inside, key) : undefined),
    input,
  );
  const name = clip(issue.path.join("."), 120) || "The body";
  if (value === undefined && issue.path.length > 0) return `${name} is required.`;
  const message = issue.message.startsWith("must") ? ` ${issue.message}` : `: ${clip(issue.message, 200)}`;
  const quotable = issue.path.length > 0 && typeof value !== "object";
  return `${name}${message}${quotable ? `, but is ${clip(JSON.stringify(value), 80)}` : ""}.`;
}

/** Validates, or refuses with a 422 that names the field. */
export function parseOrRefuse<T>(schema: z.ZodType<T>, input: unknown, where = ""): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw new Problem(
    422,
    where +
      result.error.issues
        .slice(0, 3)
        .map((issue) => describeIssue(issue, input))
        .join(" "),
  );
}

/** Reads fields as they were typed. A blank value is not said, since CI expands an unset variable to nothing. */
export function readFields(
  entries: Iterable<[string, unknown]>,
  source?: string,
): { fields: Fields; warnings: string[] } {
  const where = source ? `${source}: ` : "";
  const typed: Record<string, unknown> = {};
  const maps: Partial<Record<MapField | LimitSide, Record<string, unknown>>> = {};
  const warnings: string[] = [];
  for (const [name, value] of storableDeep([...entries])) {
    if (isBlank(value)) continue;
    const [prefix = "", ...key] = name.split(".");
    const map = mapNamed(prefix);
    if (map) {
      const given = key.length > 0 ? { [key.join(".")]: value } : value;
      const [flatten, form] = isLimitSide(map) ? [flattenLimits, "METRIC=NUMBER"] : [flattenSettings, "KEY=VALUE"];
      if (!isRecord(given) || "" in given)
        throw new Problem(422, `${where}${prefix} must be an object, or given as ${prefix}.${form}.`);
      maps[map] = { ...maps[map], ...flatten(given) };
      if (Object.keys(maps[map]).length > MOST_KEYS)
        throw new Problem(422, `${where}${prefix} has over ${MOST_KEYS} keys.`);
    } else if (isScalarField(name)) {
      const converted = asFieldType(name, value);
      if (converted !== undefined) typed[name] = converted;
    } else if (warnings.length < MOST_WARNINGS)
      warnings.push(`${where}Unknown field "${clip(name, 80)}" was ignored. ${fieldLike(name)}`);
  }
  const fields = parseOrRefuse(fieldsSchema, { ...typed, ...maps }, where);
  if (fields.startedAt) fields.startedAt = new Date(fields.startedAt).toISOString();
  return { fields, warnings: [...warnings, ...misnamedLimitWarnings(fields, where)].slice(0, MOST_WARNINGS) };
}

/** For what a tool wrote: a value that could not be a field is dropped, since the tool's file is not ours to refuse. */
export function plausibleFields(values: { [K in keyof Fields]?: unknown }): Fields {
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => {
      const result = fieldsSchema.shape[name as keyof Fields].safeParse(value);
      return result.success && result.data !== undefined ? [[name, result.data]] : [];
    }),
  );
}
