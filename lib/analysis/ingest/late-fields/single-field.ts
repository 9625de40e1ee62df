/** Fields taken one at a time, each key of a map being a field of its own. */

import { pick } from "es-toolkit";
import { DEFAULT_LIMITS } from "@/lib/analysis/gates/gate";
import { sameTest } from "@/lib/analysis/ingest/assembly/join-tests";
import { type Aliases, comparable } from "@/lib/analysis/ingest/settle-fields";
import { postedName } from "@/lib/domain/runs/edits";
import { type Fields, MERGED_BY_KEY, SCALAR_FIELDS } from "@/lib/domain/runs/fields";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { known } from "@/lib/util/collections";
import { clip } from "@/lib/util/text";

export interface SingleField {
  field: keyof Fields;
  /** As it is posted: `model`, `max.ttft.p99`. */
  name: string;
  value: unknown;
  /** Fields that hold only this. */
  alone: Fields;
  /** What a run has in its place, a default included, or null. */
  valueIn(run: JudgedRun): unknown;
  /** It comes from an edit, and not from a late upload. */
  edited?: boolean;
}

export function singleFields(fields: Fields): SingleField[] {
  const scalars = SCALAR_FIELDS.filter((field) => fields[field] !== undefined).map(
    (field): SingleField => ({
      field,
      name: field,
      value: fields[field],
      alone: pick(fields, [field]),
      valueIn: (run) => run[field] ?? Reflect.get(DEFAULT_LIMITS, field) ?? null,
    }),
  );
  const keys = MERGED_BY_KEY.flatMap((field) =>
    Object.entries(fields[field] ?? {}).map(
      ([key, value]): SingleField => ({
        field,
        name: postedName(field, key),
        value,
        alone: { [field]: { [key]: value } },
        valueIn: (run) => (Object.hasOwn(run[field], key) ? run[field][key] : null),
      }),
    ),
  );
  return [...scalars, ...keys];
}

export function isInEffect({ field, value, valueIn }: SingleField, run: JudgedRun, aliases: Aliases): boolean {
  if (field === "expectLogs") return [value].flat().every((name) => run.expectLogs?.includes(String(name)));
  if (field === "test") return run.test !== null && sameTest(run.test, String(value));
  return valueIn(run) !== null && comparable(field, value, aliases) === comparable(field, valueIn(run), aliases);
}

export const shown = (value: unknown): string => clip(String(value), 120);
export const spelt = ({ name, value }: SingleField): string => `${name}=${shown(value)}`;

const FLOORS = ["plannedRequests", "minAccounted", "accuracyThreshold", "min"] as const;
const CEILINGS = ["maxErrorRate", "maxAccuracyDrop", "max"] as const;
const isAmong = (names: readonly string[], field: string): boolean => names.includes(field);

export const isNumericLimit = ({ field }: SingleField): boolean => isAmong([...FLOORS, ...CEILINGS], field);

/** Null is no limit at all. */
export function isLooser(field: keyof Fields, limit: unknown, than: unknown): boolean {
  if (than === null || limit === null) return than !== null;
  return isAmong(FLOORS, field) ? Number(limit) < Number(than) : Number(limit) > Number(than);
}

export function numericLimitsOf(run: JudgedRun): SingleField[] {
  return singleFields({ ...DEFAULT_LIMITS, ...known(pick(run, [...FLOORS, ...CEILINGS])) });
}
