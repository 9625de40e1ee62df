import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { isLimitSide, type MetricLimit } from "@/lib/domain/gates/metric-limits";
import { formatLimit } from "@/lib/util/display";

/** Null for a parameter that is no limit. */
export function limitNamed(name: string): Omit<MetricLimit, "limit"> | null {
  const [, side = "", metric] = /^(\w+)\.(.+)$/s.exec(name) ?? [];
  return isLimitSide(side) && metric ? { side, metric } : null;
}

export const nameOfLimit = ({ side, metric }: Omit<MetricLimit, "limit">): string => `${side}.${metric}`;

export function limitsIn(params: Record<string, string | number>): MetricLimit[] {
  return Object.entries(params).flatMap(([name, limit]) => {
    const named = limitNamed(name);
    return named ? [{ ...named, limit: Number(limit) }] : [];
  });
}

export const SIDE_SIGNS = { max: "≤", min: "≥" };

/** "TTFT p99 ≤ 2,000 ms". */
export function limitInWords({ side, metric, limit }: MetricLimit): string {
  const { label, unit = "" } = dimensionOrMetric(metric);
  return `${label} ${SIDE_SIGNS[side]} ${formatLimit(limit)} ${unit}`.trim();
}
