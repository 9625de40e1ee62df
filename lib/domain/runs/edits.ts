/** What a reviewer can edit, and how an edit is sent and stored. */
import { omit, partition, pick, pickBy, uniq } from "es-toolkit";
import { z } from "zod";
import { maskName, maskValue } from "@/lib/domain/secrets";
import { clip, isRecord } from "@/lib/util/text";
import {
  caseShape,
  type Fields,
  gateShape,
  limitShape,
  MERGED_BY_KEY,
  mapShape,
  nullable,
  provenanceShape,
  type RunEdits,
} from "./fields";
import { asFieldType, asNumber, dottedEntries, fieldLike, isScalarField, MOST_KEYS, mapNamed } from "./read-fields";

type KeyedField = (typeof MERGED_BY_KEY)[number];

const withNulls = <Value extends z.ZodType>({ keyType, valueType }: z.ZodRecord<z.ZodString, Value>) =>
  z
    .record(keyType, valueType.nullable())
    .refine((map) => Object.keys(map).length <= MOST_KEYS, `must have ${MOST_KEYS} keys at most`);

export const EDITED_SCALARS = { ...caseShape, ...provenanceShape, ...gateShape };

function unknownKey(issue: z.core.$ZodRawIssue): string | undefined {
  const [name] = issue.code === "unrecognized_keys" ? issue.keys : [];
  return name && `must not have "${clip(name, 80)}". ${fieldLike(name).replace(/\.$/, "")}`;
}

const nestedSchema = z
  .strictObject(
    {
      ...nullable(EDITED_SCALARS),
      profile: withNulls(mapShape.profile),
      env: withNulls(mapShape.env),
      labels: withNulls(mapShape.labels),
      max: withNulls(limitShape.max),
      min: withNulls(limitShape.min),
    },
    { error: unknownKey },
  )
  .partial();
export type Edit = z.infer<typeof nestedSchema>;

/** Takes names and values as a post does: `profile.tp` beside `profile`, and numbers as text. */
function nested(body: unknown): unknown {
  if (!isRecord(body)) return body;
  const [others, maps] = [new Map<string, unknown>(), new Map<string, [string, unknown][]>()];
  for (const [name, value] of Object.entries(body)) {
    const [prefix = "", ...key] = name.split(".");
    const [map, given] = [mapNamed(prefix), key.length > 0 ? { [key.join(".")]: value } : value];
    if (map && isRecord(given)) {
      const read = (each: unknown): unknown => (map in limitShape ? asNumber(each) : each);
      const entries = dottedEntries(given).map(([inner, each]): [string, unknown] => [inner, read(each)]);
      maps.set(map, [...(maps.get(map) ?? []), ...entries]);
    } else others.set(name, isScalarField(name) ? (asFieldType(name, value) ?? null) : value);
  }
  return Object.fromEntries([...[...maps].map(([map, entries]) => [map, Object.fromEntries(entries)]), ...others]);
}

export const editSchema = z
  .preprocess(nested, nestedSchema)
  .describe("What is left out stays, and null clears. A key of a map may also be named as in a post: profile.KEY");

const isKeyed = (name: string): name is KeyedField => MERGED_BY_KEY.some((each) => each === name);
const isGating = (name: string): boolean => name in gateShape || name in limitShape;

/** `label.team`, `profile.tp`, `max.ttft.p99`. */
export const postedName = (map: KeyedField, key: string): string => `${map === "labels" ? "label" : map}.${key}`;

/** Each value under the name that a post gives it. It takes an edit or a run. */
export function postedEntries(source: Edit): [name: string, value: unknown][] {
  return Object.entries(source).flatMap(([name, value]): [string, unknown][] => {
    if (isKeyed(name)) return Object.entries(source[name] ?? {}).map(([key, each]) => [postedName(name, key), each]);
    return name in EDITED_SCALARS && value !== undefined ? [[name, value]] : [];
  });
}

function maskedAs(name: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((each) => maskedAs(name, each));
  return typeof value === "string" ? maskValue(name, value) : value;
}

/** Like a post's fields, an edit loses its secrets before it is stored. */
export function masked(edit: Edit): Edit {
  return Object.fromEntries(
    Object.entries(edit).map(([name, value]) => {
      if (!isKeyed(name)) return [name, maskedAs(name, value)];
      const entries = Object.entries(edit[name] ?? {});
      return [name, Object.fromEntries(entries.map(([key, each]) => [maskName(key), maskedAs(key, each)]))];
    }),
  );
}

/** Leaves out what is null, in the maps too. */
function withoutNulls(edit: Edit): Fields {
  const present = (source: object): object => pickBy({ ...source }, (value) => value !== null);
  return Object.fromEntries(
    Object.entries(present(edit)).map(([name, value]) => [name, isRecord(value) ? present(value) : value]),
  );
}

function merged(earlier: Edit, edit: Edit): Edit {
  const maps = MERGED_BY_KEY.filter((name) => edit[name]).map((name) => [name, { ...earlier[name], ...edit[name] }]);
  return { ...earlier, ...edit, ...Object.fromEntries(maps) };
}

/** The limits and the outcome in an edit. */
export function gatingIn(edit: Edit): Edit {
  return pickBy(edit, (_, name) => isGating(name));
}

/** A run's edits with one more. Null on a limit or an outcome takes back the earlier edit of it. */
export function withEdit({ cleared = [], gating = {}, ...earlier }: RunEdits, edit: Edit): RunEdits {
  const labels = merged(
    earlier,
    pickBy(edit, (_, name) => !isGating(name)),
  );
  const maps = ["profile", "env", "labels"] as const;
  const [emptied, set] = partition(postedEntries(pick(edit, maps)), ([, value]) => value === null);
  const setNames = new Set(set.map(([name]) => name));
  return {
    ...omit(labels, [...MERGED_BY_KEY]),
    ...withoutNulls(pick(labels, maps)),
    cleared: uniq([...cleared.filter((name) => !setNames.has(name)), ...emptied.map(([name]) => name)]),
    gating: withoutNulls(merged(gating, gatingIn(edit))),
  };
}

export function withoutCleared(fields: Fields, map: keyof typeof mapShape, { cleared = [] }: RunEdits) {
  const entries = Object.entries(fields[map] ?? {});
  return Object.fromEntries(entries.filter(([key]) => !cleared.includes(postedName(map, key))));
}
