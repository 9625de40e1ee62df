/** Configurations and their figures, as people read them. */
import type { Dimension, Value } from "@/lib/domain/runs/dimensions";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import {
  formatAgainst,
  formatChange,
  formatDuration,
  formatPercent,
  formatScore,
  formatTime,
  plural,
} from "@/lib/util/display";
import { dimensionOrMetric, metricOf } from "./values";

const SWITCH = /^(?:true|false|on|off|yes|no|none|auto)$/i;
const SAYS_WHAT_IT_IS = ["kind", "model", "hardware", "framework", "precision", "topology", "variant", "loadTool"];

export const inSentence = (label: string): string =>
  label.replace(/^[A-Z](?=[a-z]{2})/, (first) => first.toLowerCase());

export function labelOf(key: string): string {
  const { label, path } = dimensionOrMetric(key);
  return path[0] !== "pathParts" ? label : key === "path.name" ? "Path" : label.replaceAll("|", " / ");
}

/** A team's own names keep their case. */
export const nameOf = (key: string): string =>
  dimensionOrMetric(key).type === "mixed" && !/^path\.(?:name|\d+)$/.test(key)
    ? labelOf(key)
    : inSentence(labelOf(key));

/** `B200` and `kv-aware` stand alone, and `64` and `true` need their names. */
export function settingInWords(key: string, value: Value | undefined): string {
  const { type, path } = dimensionOrMetric(key);
  if (value === null || value === undefined) return `no ${nameOf(key)}`;
  if (key === "gpus") return plural(Number(value), "GPU");
  if (key === "requestRate") return `${value} requests/s`;
  if (type === "time") return formatTime(String(value));
  const isWord =
    typeof value === "string" && (path[0] === "pathParts" || (path[0] === "labels" && !SWITCH.test(value)));
  return isWord || SAYS_WHAT_IT_IS.includes(key) ? String(value) : `${nameOf(key)} ${value}`;
}

/** What it lacks is left unsaid, unless that is all there is to say. */
export function configurationInWords(keys: string[], values: Partial<Record<string, Value>>): string {
  const had = keys.filter((key) => (values[key] ?? null) !== null);
  return (had.length > 0 ? had : keys.slice(0, 1)).map((key) => settingInWords(key, values[key])).join(" · ");
}

/** With no unit. It never reads as on the wrong side of one of `limits`. */
export function figureOf(dimension: Dimension, value: number, limits: { limit: number }[] = []): string {
  if (limits.length > 0) return formatAgainst(value, limits);
  if (metricOf(dimension) === SCORE_KEY) return formatScore(value);
  return dimension.path[0] === "requests" && Number.isInteger(value)
    ? value.toLocaleString("en-US")
    : formatAgainst(value, []);
}

export function amountOf(dimension: Dimension, value: number, limits: { limit: number }[] = []): string {
  const { unit = "" } = dimension;
  if (limits.length === 0 && unit === "ms" && value >= 10_000) return formatDuration(value / 1000);
  if (unit === "fraction") return limits.length === 0 ? formatPercent(value) : figureOf(dimension, value, limits);
  return `${figureOf(dimension, value, limits)} ${unit}`.trim();
}

/** Past double, a change is a ratio. */
export function changeInWords(change: number): string {
  return change > 1 ? `${(change + 1).toFixed(change < 9 ? 1 : 0)}×` : formatChange(change);
}
