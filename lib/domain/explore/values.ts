/** What a dimension means to a configuration: something that was set, or something that its runs measured. */
import { type Dimension, dimensionOf, type Value, valueIn } from "@/lib/domain/runs/dimensions";
import { type Better, metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import { compareNaturally } from "@/lib/util/text";

/** A name that is nothing else is a team's own metric, as it is in a limit. */
export function dimensionOrMetric(key: string): Dimension {
  return dimensionOf(key) ?? { key, label: key, type: "number", path: ["metrics", key] };
}

/** Repeats differ in these, and give their median. Anything else tells configurations apart. */
export function isOutcome({ type, path: [part = ""] }: Dimension): boolean {
  return type === "number" && ["metrics", "gatedScore", "requests", "testSeconds"].includes(part);
}

/** The key of the metric that it is, if it is one. */
export function metricOf({ path: [part, name = ""] }: Dimension): string | null {
  return part === "metrics" ? name : part === "gatedScore" && name === "value" ? SCORE_KEY : null;
}

export function betterOf(dimension: Dimension): Better | null {
  const metric = metricOf(dimension);
  return metric === null ? null : metricInfo(metric).better;
}

/** A setting is 8 in a file and "8" in a form. A label's 1.10 is a version and stays text, but a setting's 0.90 is 0.9. */
export function settingIn(run: object, dimension: Dimension): Value {
  const value = valueIn(run, dimension);
  if (dimension.type !== "mixed" || typeof value !== "string") return value;
  const [text, number] = [value.trim(), Number(value)];
  if (text === "") return null;
  const isSetting = dimension.path[0] === "profile";
  if (Number.isFinite(number) && (isSetting || String(number) === text)) return number;
  return isSetting && /^(?:true|false)$/i.test(text) ? text.toLowerCase() === "true" : value;
}

/** Numbers by size and then words, with what is missing last. */
export function compareValues(a: Value = null, b: Value = null): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  if (typeof a === "number" && typeof b === "number") return a - b;
  return Number(typeof b === "number") - Number(typeof a === "number") || compareNaturally(String(a), String(b));
}
