import { dimensionOf, type Value } from "@/lib/domain/runs/dimensions";
import { formatChange, formatLimit } from "@/lib/util/display";

/** A change past double reads better as a ratio: 268×. */
export function changeInWords(change: number): string {
  return change >= 1 ? `${Number((change + 1).toPrecision(3)).toLocaleString("en-US")}×` : formatChange(change);
}

export function valueInWords(value: Value): string {
  if (value === null) return "not set";
  return typeof value === "number" && Math.abs(value) < 1e12 ? formatLimit(value) : String(value);
}

export const labelOfKey = (key: string): string => dimensionOf(key)?.label ?? key;
