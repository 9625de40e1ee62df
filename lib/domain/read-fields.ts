import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";
import {
  type Fields,
  fieldsSchema,
  type MapField,
  SCALAR_FIELDS,
  type ScalarField,
  type SettingsMap,
  scalarShape,
} from "./fields";
import { Problem } from "./problem";
import { clip, isRecord, storableDeep } from "./text";

const MAP_PREFIXES = new Map<string, MapField>([
  ["profile", "profile"],
  ["env", "env"],
  ["label", "labels"],
  ["labels", "labels"],
]);
const MOST_SETTINGS = 1000;
const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const BOOLEANS = new Map([
  ["true", true],
  ["1", true],
  ["yes", true],
  ["false", false],
  ["0", false],
  ["no", false],
]);

export function isFieldName(name: string): boolean {
  return Object.hasOwn(scalarShape, name) || MAP_PREFIXES.has(name.split(".")[0] ?? "");
}

/** Nested settings become dotted keys. A list is kept as its JSON, and null as the word. */
export function flattenSettings(source: Record<string, unknown>, prefix = ""): SettingsMap {
  return Object.fromEntries(
    Object.entries(source).flatMap(([key, value]): [string, string | number | boolean][] => {
      if (isRecord(value)) return Object.entries(flattenSettings(value, `${prefix}${key}.`));
      const plain =
        typeof value === "string" ||
        typeof value === "boolean" ||
        (typeof value === "number" && Number.isFinite(value));
      return [[prefix + key, plain ? value : clip(JSON.stringify(value) ?? "null", 4000)]];
    }),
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
function asFieldType(name: ScalarField, value: unknown): unknown {
  const type = scalarShape[name];
  if (typeof value === "number" && type instanceof z.ZodString) return String(value);
  if (typeof value !== "string") return value;
  const text = value.trim();
  if (name === "startedAt") return completeTime(text);
  if (name === "requestRate" && /^inf(inity)?$/i.test(text)) return undefined;
  if (type instanceof z.ZodNumber) return DECIMAL.test(text) ? Number(text) : text;
  if (type instanceof z.ZodBoolean) return BOOLEANS.get(text.toLowerCase()) ?? text;
  if (type instanceof z.ZodEnum) return text.toLowerCase();
  if (type instanceof z.ZodArray)
    return text
      .split(/,(?![^{]*\})/)
      .map((item) => item.trim())
      .filter(Boolean);
  return text;
}

function unknownFieldWarning(name: string, where: string): string {
  const names = [
    ...SCALAR_FIELDS,
    ...["profile", "env", "label"].map((prefix) => `${prefix}.${name.split(".").slice(1).join(".") || "KEY"}`),
  ];
  const fold = (text: string): string => text.toLowerCase().replace(/[_-]/g, "").slice(0, 80);
  const nearest = closest(fold(name), names.map(fold));
  const suggestion = names.find((candidate) => fold(candidate) === nearest);
  const hint =
    distance(fold(name), nearest) <= Math.max(2, nearest.length / 2)
      ? `Did you mean ${suggestion}?`
      : `The nearest field is ${suggestion}; a free tag is label.KEY.`;
  return `${where}Unknown field "${clip(name, 80)}" was ignored. ${hint}`;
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
  const maps: Partial<Record<MapField, SettingsMap>> = {};
  const warnings: string[] = [];
  for (const [name, value] of storableDeep([...entries])) {
    if (value === null || (typeof value === "string" && value.trim() === "")) continue;
    const [prefix = "", ...key] = name.split(".");
    const map = MAP_PREFIXES.get(prefix);
    if (map) {
      const settings = key.length > 0 ? { [key.join(".")]: value } : value;
      if (!isRecord(settings))
        throw new Problem(422, `${where}${name} must be an object, or given as ${name}.KEY=VALUE.`);
      maps[map] = { ...maps[map], ...flattenSettings(settings) };
      if (Object.keys(maps[map]).length > MOST_SETTINGS)
        throw new Problem(422, `${where}${prefix} has over ${MOST_SETTINGS} keys.`);
    } else if (Object.hasOwn(scalarShape, name)) {
      const converted = asFieldType(name as ScalarField, value);
      if (converted !== undefined) typed[name] = converted;
    } else if (warnings.length < 20) warnings.push(unknownFieldWarning(name, where));
  }
  const fields = parseOrRefuse(fieldsSchema, { ...typed, ...maps }, where);
  if (fields.startedAt) fields.startedAt = new Date(fields.startedAt).toISOString();
  return { fields, warnings };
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
