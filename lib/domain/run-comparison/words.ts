import { dimensionOf, type Value } from "@/lib/domain/runs/dimensions";
import { formatLimit } from "@/lib/util/display";

export function valueInWords(value: Value): string {
  if (value === null) return "not set";
  return typeof value === "number" && Math.abs(value) < 1e12 ? formatLimit(value) : String(value);
}

export const labelOfKey = (key: string): string => dimensionOf(key)?.label ?? key;
