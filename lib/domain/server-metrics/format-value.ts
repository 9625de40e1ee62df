import { metricInfo } from "@/lib/domain/runs/metrics";
import { DASH, formatCount, formatDuration, formatNumber, formatPercent } from "@/lib/util/display";

/** A server's metric with its unit, for a sentence or a cell. A number of requests needs none. */
export function formatServerValue(key: string, value: number | undefined): string {
  const { unit } = metricInfo(key);
  if (value === undefined) return DASH;
  if (unit === "fraction") return formatPercent(value);
  if (unit === "ms" && value >= 1000)
    return value < 60_000 ? `${formatNumber(value / 1000)} s` : formatDuration(value / 1000);
  const number = Number.isInteger(value) ? formatCount(value) : formatNumber(value);
  return ["ms", "W", "tokens/s"].includes(unit) ? `${number} ${unit}` : number;
}
