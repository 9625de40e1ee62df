import { type Metrics, metricInfo, metricValue, SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { RunRow } from "@/lib/domain/runs/run";
import { isPresent } from "@/lib/util/collections";
import { compareToLimit, formatAgainst, formatLimit } from "@/lib/util/display";
import { compareText } from "@/lib/util/text";

export const LIMIT_SIDES = ["max", "min"] as const;
export type LimitSide = (typeof LIMIT_SIDES)[number];

/** The `max` and `min` of a run. The first release stored neither. */
export type MetricLimits = Partial<Record<LimitSide, Metrics>>;

export interface MetricLimit {
  side: LimitSide;
  metric: string;
  limit: number;
}
export type Limit = Pick<MetricLimit, "side" | "limit">;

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
export function breaches(value: number, { side, limit }: Limit): boolean {
  return compareToLimit(value, limit) === (side === "max" ? 1 : -1);
}

export function breachesAny(value: number | null | undefined, limits: Limit[]): boolean {
  return typeof value === "number" && limits.some((limit) => breaches(value, limit));
}

/** The value that a limit on this metric judges. */
export function limitedValue(run: Pick<RunRow, "metrics" | "gatedScore">, metric: string): number | null {
  return (metric === SCORE_KEY ? run.gatedScore?.value : null) ?? metricValue(run.metrics, metric);
}

/** The lowest gated score that passes, which two fields can set. */
export function scoreThreshold(run: MetricLimits & Pick<RunRow, "accuracyThreshold">): number | null {
  const thresholds = [run.accuracyThreshold, run.min?.[SCORE_KEY]].filter(isPresent);
  return thresholds.length > 0 ? Math.max(...thresholds) : null;
}

const STANDINGS = {
  max: { past: "above the limit", met: "within the limit" },
  min: { past: "below the minimum", met: "which meets the minimum" },
};

/** "TTFT p99 is 2,140 ms, above the limit of 2,000 ms". */
export function describeStanding(value: number, asked: MetricLimit): string {
  const { label, unit } = metricInfo(asked.metric);
  const [measured, allowed] = [formatAgainst(value, [asked]), formatLimit(asked.limit)].map((number) =>
    `${number} ${unit}`.trim(),
  );
  return `${label} is ${measured}, ${STANDINGS[asked.side][breaches(value, asked) ? "past" : "met"]} of ${allowed}`;
}
