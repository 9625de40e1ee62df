import { dimensionOf, type Value } from "@/lib/domain/runs/dimensions";
import { formatChange, formatLimit, formatNumber } from "@/lib/util/display";

/** A change past double reads better as a ratio: 268×. */
export function changeInWords(change: number): string {
  return change >= 1 ? `${Number((change + 1).toPrecision(3)).toLocaleString("en-US")}×` : formatChange(change);
}

export function valueInWords(value: Value): string {
  if (value === null) return "not set";
  return typeof value === "number" && Math.abs(value) < 1e12 ? formatLimit(value) : String(value);
}

export const labelOfKey = (key: string): string => dimensionOf(key)?.label ?? key;

/** In a unit that suits its size: 9.36 min, not 561,400 ms. */
export function measureInWords(value: number, unit: string): string {
  if (unit === "fraction") return `${formatNumber(value * 100)}%`;
  if (unit === "ms" && value >= 10_000) return measureInWords(value / 1000, "s");
  if (unit === "s" && value >= 300) return measureInWords(value / 60, "min");
  const isWhole = Number.isInteger(value) && !/^(?:ms|s|min)$/.test(unit) && value < 1e12;
  return `${isWhole ? formatLimit(value) : formatNumber(value)} ${unit === "count" ? "" : unit}`.trim();
}
