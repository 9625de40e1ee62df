/** What tells some runs apart, and what they all share: the columns of a table of them, and its caption. */
import { uniqBy } from "es-toolkit";
import { canonicalJson, compareNaturally } from "@/lib/util/text";
import { type Dimension, dimensionOf, MAPS, type Value, valueIn } from "./dimensions";

/** What was tested comes first, and the load last. */
const DEPLOYMENT = ["kind", "model", "hardware", "gpus", "framework", "loadTool", "precision", "topology", "variant"];
const PROVENANCE = ["build", "branch", "image", "experiment", "arm", "test"];
const LOAD = ["streaming", "isl", "osl", "requestRate", "concurrency"];

export interface RunDifferences {
  /** A run that lacks a value differs from one that has it. */
  differing: Dimension[];
  /** Without what no run has. */
  shared: { dimension: Dimension; value: NonNullable<Value> }[];
}

function keysOfMap(runs: object[], prefix: "path" | "label" | "profile" | "env"): string[] {
  const keys = new Set<string>();
  for (const run of runs) for (const key of Object.keys(Reflect.get(run, MAPS[prefix]) ?? {})) keys.add(key);
  return [...keys].sort(compareNaturally).map((key) => `${prefix}.${key}`);
}

/** A setting is 8 in one file and "8" in the next. */
const areAlike = (a: Value, b: Value): boolean => a === b || (a !== null && b !== null && String(a) === String(b));

/** A table's variant, such as `tp=4 router=kv`, says no more than those labels, and a chart can run along `tp` alone. */
function spellsLabels(run: { variant?: unknown; labels?: object }): boolean {
  const { variant, labels = {} } = run;
  return typeof variant === "string" && Object.keys(labels).some((key) => variant.startsWith(`${key}=`));
}

function tellsNothing(dimension: Dimension, runs: object[]): boolean {
  if (dimension.key !== "variant") return false;
  const ofLabels = (run: object): string => canonicalJson(Reflect.get(run, "labels"));
  const spelling = runs.filter((run) => valueIn(run, dimension) !== null);
  if (spelling.length === 0 || !spelling.every(spellsLabels)) return false;
  const pairs = uniqBy(runs, (run) => ofLabels(run) + valueIn(run, dimension));
  return uniqBy(pairs, ofLabels).length === pairs.length;
}

/** Of fields, path parts, labels, serving settings and environment. It takes whole runs, or any part of them. */
export function differencesAmong(runs: object[]): RunDifferences {
  const maps = (["path", "label", "profile", "env"] as const).flatMap((prefix) => keysOfMap(runs, prefix));
  const found: RunDifferences = { differing: [], shared: [] };
  for (const dimension of [...DEPLOYMENT, ...maps, ...PROVENANCE, ...LOAD].flatMap((key) => dimensionOf(key) ?? [])) {
    if (tellsNothing(dimension, runs)) continue;
    const value = valueIn(runs[0] ?? {}, dimension);
    if (runs.some((run) => !areAlike(valueIn(run, dimension), value))) found.differing.push(dimension);
    else if (value !== null) found.shared.push({ dimension, value });
  }
  return found;
}
