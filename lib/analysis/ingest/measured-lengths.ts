/** A load with no configured lengths is told from other workloads by its mean lengths. */
import { minBy } from "es-toolkit";
import type { Lengths, RunInputs } from "@/lib/domain/ingest/draft";
import type { Metrics } from "@/lib/domain/runs/metrics";

type Measured = NonNullable<RunInputs["measuredLengths"]>;

/** Lengths that were set do not wander, so 1024 and 1280 are two workloads. */
const SET = 1.06;

/** To a power of two that is within 2%, since that was likely the setting, or else to two figures. */
function rounded(mean: number): number {
  const [power, figures] = [2 ** Math.round(Math.log2(mean)), Math.round(Number(mean.toPrecision(2)))];
  return Math.abs(mean - power) <= Math.min(mean * 0.02, Math.max(2, Math.abs(mean - figures))) ? power : figures;
}

export function measuredLengths(metrics: Metrics, requests: number | null | undefined): Measured | undefined {
  const [input, output] = [metrics["input_tokens.mean"], metrics["output_tokens.mean"]];
  if (!input || !output || Math.min(input, output) < 1 || Math.max(input, output) > 1e8) return undefined;
  const count = requests || 100;
  // The mean of many lengths is a whole number by chance only rarely.
  const isSet = (mean: number): boolean => Number.isInteger(mean) && (count >= 50 || mean === rounded(mean));
  const osl = isSet(output) ? output : rounded(output);
  // The mean of a dataset's lengths wanders from run to run, and more so over few requests.
  const wander = 1.4 + 2 / Math.sqrt(count);
  if (!isSet(output)) return { isl: rounded(input), osl, within: { isl: wander, osl: wander } };
  // A random prompt of a set length comes back from the tokenizer a token or so off.
  const set = [128, 100].map((step) => Math.round(input / step) * step).find((each) => Math.abs(input - each) <= 1.5);
  const isInputSet = Number.isInteger(input) || (set !== undefined && set >= 500);
  return { isl: (isInputSet && set) || rounded(input), osl, within: { isl: isInputSet ? SET : 1.3, osl: SET } };
}

/** A chat template adds some tokens, which would be a large share of a short prompt. */
const SLACK_TOKENS = 32;

export function nearestLengths(own: Measured, others: Lengths[]): Lengths | undefined {
  const ratio = (a: number, b: number, slack: number): number =>
    Math.max(a - slack, b - slack, Math.min(a, b)) / Math.min(a, b);
  const ratios = ({ isl, osl }: Lengths): Lengths => ({
    isl: ratio(isl, own.isl, SLACK_TOKENS),
    osl: ratio(osl, own.osl, 2),
  });
  const near = others.filter((each) => ratios(each).isl <= own.within.isl && ratios(each).osl <= own.within.osl);
  const nearest = minBy(near, ({ isl, osl }) => Math.abs(Math.log(isl / own.isl)) + Math.abs(Math.log(osl / own.osl)));
  return nearest && { isl: nearest.isl, osl: nearest.osl };
}

const DRIFT = 1.3;

/**
 * A server that ends its streams early changes the lengths, and in a new case its drop would raise nothing. So a
 * history takes lengths that are somewhat further off, with a warning.
 */
export function allowingDrift({ within, ...lengths }: Measured): Measured {
  return { ...lengths, within: { isl: Math.max(within.isl, DRIFT), osl: Math.max(within.osl, DRIFT) } };
}
