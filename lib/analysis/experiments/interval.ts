/** The difference of two small samples' means, with its 95% interval. */

import { compiled, stdtri } from "cephes";
import { sumBy } from "es-toolkit";
import { mean, sampleVariance } from "simple-statistics";
import { changeOf } from "@/lib/analysis/regressions/detector/margin";
import type { MetricDifference } from "@/lib/domain/experiments/experiments";
import { metricInfo } from "@/lib/domain/runs/metrics";

const CONFIDENCE = 0.95;

// The library is WebAssembly, which its ES module compiles in the background.
await compiled;

/** With several comparisons, each gets an equal share of the 5% (Bonferroni). */
export function criticalT(freedom: number, comparisons = 1): number {
  return stdtri(freedom, 1 - (1 - CONFIDENCE) / 2 / comparisons);
}

/** Welch's, with the degrees of freedom rounded down, which errs on the wide side. */
function errorOf(samples: number[][]): { error: number; freedom: number } {
  const parts = samples.map((values) => ({
    variance: sampleVariance(values) / values.length,
    freedom: values.length - 1,
  }));
  const variance = sumBy(parts, (part) => part.variance);
  if (variance === 0) return { error: 0, freedom: 1 };
  const freedom = 1 / sumBy(parts, (part) => (part.variance / variance) ** 2 / part.freedom);
  return { error: Math.sqrt(variance), freedom: Math.max(1, Math.floor(freedom + 1e-9)) };
}

function halfWidth(samples: number[][]): number {
  const { error, freedom } = errorOf(samples);
  return criticalT(freedom) * error;
}

/**
 * Whether the means differ at 95% over this many comparisons together. Arms of one size get Student's degrees of
 * freedom: at Welch's, rounded down to 1, two trials an arm would need a difference of over 100 standard errors.
 */
export function standsOutAmong(comparisons: number, ofControl: number[], ofTreatment: number[]): boolean {
  const { error, freedom } = errorOf([ofControl, ofTreatment]);
  const pooled = ofControl.length === ofTreatment.length ? 2 * ofControl.length - 2 : freedom;
  return Math.abs(mean(ofTreatment) - mean(ofControl)) > criticalT(pooled, comparisons) * error;
}

export function differenceOf(
  metric: string,
  ofControl: number[],
  ofTreatment: number[],
  better = metricInfo(metric).better,
): Omit<MetricDifference, "evidence"> {
  const [control, treatment] = [mean(ofControl), mean(ofTreatment)];
  const change = changeOf(treatment, control);
  const known = change !== null && control > 0 && ofControl.length > 1 && ofTreatment.length > 1;
  const half = known ? halfWidth([ofControl, ofTreatment]) / control : 0;
  if (!known) return { metric, control, treatment, change, interval: null, status: "unjudged" };
  const isGain = change > 0 === (better === "higher");
  const status = Math.abs(change) <= half ? "steady" : isGain ? "improved" : "regressed";
  return { metric, control, treatment, change, interval: { low: change - half, high: change + half }, status };
}
