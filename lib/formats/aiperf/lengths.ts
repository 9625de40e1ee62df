import { sumBy } from "es-toolkit";
import { asNumber, listAt, numberAt, valueAt } from "@/lib/formats/text/json";
import { known } from "@/lib/util/collections";

const DEFAULT_ISL = 550;
/** The 99th percentile of a standard normal distribution. */
const Z_99 = 2.326_347_874;

/** NaN where a part's mean is not known. */
function weightedMean(parts: unknown[], meanOfPart: (part: unknown) => number | undefined): number {
  const weight = (part: unknown): number => numberAt(part, "weight", "probability") ?? 1;
  return sumBy(parts, (part) => weight(part) * (meanOfPart(part) ?? Number.NaN)) / sumBy(parts, weight);
}

/** The mean of any of AIPerf's distributions: fixed, normal, log-normal, by percentiles, `points` or `peaks`. */
function meanOf(distribution: unknown): number | undefined {
  const parts = [...listAt(distribution, "points"), ...listAt(distribution, "peaks")];
  if (parts.length > 0) return weightedMean(parts, (part) => meanOf(valueAt(part, "distribution") ?? part));
  const [p50, p99] = [numberAt(distribution, "p50"), numberAt(distribution, "p99")];
  const logNormal = p50 && p99 ? p50 * Math.exp((Math.log(p99 / p50) / Z_99) ** 2 / 2) : undefined;
  return asNumber(distribution) ?? numberAt(distribution, "mean", "value") ?? logNormal;
}

/** `128|10,64:30;1024,256:70` is two pairs of lengths, with their shares and a deviation. */
function pairsOf(mix: unknown): unknown[] {
  if (typeof mix !== "string") return Array.isArray(mix) ? mix : listAt(mix, "pairs");
  return [...mix.matchAll(/(\d+)(?:\|[\d.]+)?, ?(\d+)(?:\|[\d.]+)?\)?: ?([\d.]+)/g)].map(([, isl, osl, weight]) => ({
    isl,
    osl,
    weight,
  }));
}

/** The mean lengths that a load was set to. A mix of pairs takes the place of the two lengths. */
export function setLengths(
  set: { isl: unknown; osl: unknown; mix: unknown; rangeRatio?: unknown },
  synthetic: boolean,
): { isl?: number; osl?: number; variant?: string } {
  const pairs = pairsOf(set.mix);
  const [isl, osl] = (["isl", "osl"] as const).map((side) => {
    const mean = set.mix ? weightedMean(pairs, (pair) => meanOf(valueAt(pair, side))) : meanOf(set[side]);
    return mean === undefined || Number.isNaN(mean) ? undefined : Math.round(mean);
  });
  const parts = (side: unknown): number => listAt(side, "points").length + listAt(side, "peaks").length;
  const mixed = Math.max(pairs.length, parts(set.isl), parts(set.osl)) > 1;
  const ratios = String(set.rangeRatio ?? "")
    .match(/\d*\.?\d+/g)
    ?.map(Number);
  return known({
    isl: isl ?? (synthetic && !set.mix && !set.isl ? DEFAULT_ISL : undefined),
    osl,
    // Short and long prompts together are another load than prompts of their mean length.
    variant: mixed ? "mixed-lengths" : ratios ? `range-ratio-${ratios.join("-")}` : undefined,
  });
}
