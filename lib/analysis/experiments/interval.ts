/** The difference of two small samples' means, with its 95% interval. */

import { sumBy } from "es-toolkit";
import { bisect, mean, sampleVariance } from "simple-statistics";
import { changeOf } from "@/lib/analysis/regressions/detector/margin";
import type { MetricDifference } from "@/lib/domain/experiments/experiments";
import { metricInfo } from "@/lib/domain/runs/metrics";

const CONFIDENCE = 0.95;

/** The chance that Student's t lies within ±`t`. For whole degrees of freedom it is a finite series. */
function chanceWithin(t: number, freedom: number): number {
  const angle = Math.atan(t / Math.sqrt(freedom));
  const isOdd = freedom % 2 === 1;
  let [term, series] = [isOdd ? Math.cos(angle) : 1, 0];
  for (let power = Number(isOdd); power <= freedom - 2; power += 2) {
    series += term;
    term *= ((power + 1) / (power + 2)) * Math.cos(angle) ** 2;
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}

export function criticalT(freedom: number): number {
  return bisect((t: number) => chanceWithin(t, freedom) - CONFIDENCE, 1, 20, 100, 1e-9);
}

/** Welch's, with the degrees of freedom rounded down, which errs on the wide side. */
function halfWidth(samples: number[][]): number {
  const parts = samples.map((values) => ({
    variance: sampleVariance(values) / values.length,
    freedom: values.length - 1,
  }));
  const variance = sumBy(parts, (part) => part.variance);
  if (variance === 0) return 0;
  const freedom = 1 / sumBy(parts, (part) => (part.variance / variance) ** 2 / part.freedom);
  return criticalT(Math.max(1, Math.floor(freedom + 1e-9))) * Math.sqrt(variance);
}

export function differenceOf(metric: string, ofControl: number[], ofTreatment: number[]): MetricDifference {
  const [control, treatment] = [mean(ofControl), mean(ofTreatment)];
  const change = changeOf(treatment, control);
  const known = change !== null && control > 0 && ofControl.length > 1 && ofTreatment.length > 1;
  const half = known ? halfWidth([ofControl, ofTreatment]) / control : 0;
  if (!known) return { metric, control, treatment, change, interval: null, status: "unjudged" };
  const isGain = change > 0 === (metricInfo(metric).better === "higher");
  const status = Math.abs(change) <= half ? "steady" : isGain ? "improved" : "regressed";
  return { metric, control, treatment, change, interval: { low: change - half, high: change + half }, status };
}
