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

export function criticalT(freedom: number): number {
  return stdtri(freedom, (1 + CONFIDENCE) / 2);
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
