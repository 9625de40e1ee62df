/** A load with no configured lengths is told from other workloads by its mean lengths. */
import { minBy } from "es-toolkit";
import type { Lengths, RunInputs } from "@/lib/domain/ingest/draft";
import type { Metrics } from "@/lib/domain/runs/metrics";

type Measured = NonNullable<RunInputs["measuredLengths"]>;

/** To a power of two that is within 2%, since that was likely the setting, or else to two figures. */
function rounded(mean: number): number {
  const [power, figures] = [2 ** Math.round(Math.log2(mean)), Math.round(Number(mean.toPrecision(2)))];
  return Math.abs(mean - power) <= Math.min(mean * 0.02, Math.max(2, Math.abs(mean - figures))) ? power : figures;
}

export function measuredLengths(metrics: Metrics, requests: number | null | undefined): Measured | undefined {
  const [input, output] = [metrics["input_tokens.mean"], metrics["output_tokens.mean"]];
  if (!input || !output || Math.min(input, output) < 1 || Math.max(input, output) > 1e8) return undefined;
  const [isl, osl] = [rounded(input), rounded(output)];
  // The mean of a dataset's lengths wanders from run to run, and more so over few requests.
  return { isl, osl, within: osl === output ? 1.3 : 1.4 + 2 / Math.sqrt(requests || 100) };
}

/** A chat template adds some tokens, which would be a large share of a short prompt. */
const SLACK_TOKENS = 16;

export function nearestLengths(own: Measured, others: Lengths[]): Lengths | undefined {
  const ratio = (a: number, b: number): number => (Math.max(a, b) + SLACK_TOKENS) / (Math.min(a, b) + SLACK_TOKENS);
  const distance = ({ isl, osl }: Lengths): number => Math.max(ratio(isl, own.isl), ratio(osl, own.osl));
  const nearest = minBy(others, distance);
  return nearest && distance(nearest) <= own.within ? { isl: nearest.isl, osl: nearest.osl } : undefined;
}
