import { uniq } from "es-toolkit";
import type { RunDifference } from "@/lib/domain/run-comparison/run-comparison";
import { differencesAmong } from "@/lib/domain/runs/differences";
import { dimensionOf, type Value, valueIn } from "@/lib/domain/runs/dimensions";
import { SCALAR_FIELDS } from "@/lib/domain/runs/fields";
import { profileKey } from "@/lib/domain/runs/serving-settings";

/** They differ between almost any two runs, or say only how a run was read. */
const UNTELLING = ["startedAt", "ciUrl", "pathPattern"];

/** `0.90` and `0.9` are one setting. In a label or a variable they may be two versions. */
function meaningOf(key: string, value: Value): string | null {
  if (value === null) return null;
  return key.startsWith("profile.") ? profileKey({ value }) : String(value);
}

/** A form posts every value as text, and JSON need not. A setting reads the same whichever way it came. */
function shown(key: string, value: Value): Value {
  const isNumber = key.startsWith("profile.") && typeof value === "string" && String(Number(value)) === value;
  return isNumber && Number.isFinite(Number(value)) ? Number(value) : value;
}

/** The deployment comes first, then labels, settings and environment, the build, the load and the gates' fields. */
export function differencesOf(runs: object[]): RunDifference[] {
  const ordered = differencesAmong(runs).differing.flatMap(({ key }) => (key === "build" ? [key, "commit"] : key));
  return uniq([...ordered, ...SCALAR_FIELDS])
    .filter((key) => !UNTELLING.includes(key) && !key.startsWith("path."))
    .flatMap((key) => dimensionOf(key) ?? [])
    .map((dimension) => ({
      key: dimension.key,
      values: runs.map((run) => shown(dimension.key, valueIn(run, dimension))),
    }))
    .filter(({ key, values }) => uniq(values.map((value) => meaningOf(key, value))).length > 1);
}
