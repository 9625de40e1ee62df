import { compareToLimit } from "./display";
import type { Metrics } from "./metrics";
import { compareText } from "./text";

export const LIMIT_SIDES = ["max", "min"] as const;
export type LimitSide = (typeof LIMIT_SIDES)[number];

/** The `max` and `min` of a run. The first release stored neither. */
export type MetricLimits = Partial<Record<LimitSide, Metrics>>;

export interface MetricLimit {
  side: LimitSide;
  metric: string;
  limit: number;
}

export function isLimitSide(name: string): name is LimitSide {
  return name === "max" || name === "min";
}

/** In one order, whichever order they were given or stored in. */
export function limitsOf(run: MetricLimits): MetricLimit[] {
  return LIMIT_SIDES.flatMap((side) =>
    Object.entries(run[side] ?? {})
      .map(([metric, limit]) => ({ side, metric, limit }))
      .sort((a, b) => compareText(a.metric, b.metric)),
  );
}

export function limitsOn(run: MetricLimits, metric: string): MetricLimit[] {
  return limitsOf(run).filter((limit) => limit.metric === metric);
}

/** A value at its limit passes. */
export function breaches(value: number, { side, limit }: Pick<MetricLimit, "side" | "limit">): boolean {
  return compareToLimit(value, limit) === (side === "max" ? 1 : -1);
}
