import { omitBy } from "es-toolkit";
import type { Load } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { formatNumber } from "@/lib/util/display";

const NOTICEABLE = 1.25;
/** A blank line after each event doubles the pieces, and comes with no wait. */
const BLANK_LINES = { leastRatio: 1.5, shareOfMeanGap: 0.05 };

/**
 * Up to 0.4, inference-perf divides by the pieces that it read, not by tokens. Where it counted blank lines, that halves
 * its TPOT, and the means give the true one. Any other difference may as well be a fault in its count of tokens, which
 * it takes from the answer's text.
 */
export function withTpotByTokens(metrics: Metrics): Pick<Load, "metrics" | "warnings"> {
  const at = (key: string): number => metrics[key] ?? Number.NaN;
  const byTokens = (at("e2e.mean") - at("ttft.mean")) / (at("output_tokens.mean") - 1);
  const isOff = (key: string): boolean => Math.abs(Math.log(byTokens / at(key))) > Math.log(NOTICEABLE);
  if (!Number.isFinite(byTokens) || byTokens <= 0 || !isOff("chunk_latency.mean") || !isOff("tpot.mean"))
    return { metrics };
  const [written, worked, gap] = [formatNumber(at("tpot.mean")), formatNumber(byTokens), at("chunk_latency.mean")];
  const shortGap = metrics["chunk_latency.p25"] ?? at("chunk_latency.p10");
  if (!(byTokens > gap * BLANK_LINES.leastRatio && shortGap < gap * BLANK_LINES.shareOfMeanGap))
    return {
      metrics,
      warnings: [
        `inference-perf's time per output token, ${written} ms, may be for each chunk of the stream. By its own count of tokens it would be ${worked} ms.`,
      ],
    };
  const rest = omitBy(metrics, (_value, key) => /^(?:tpot|chunk_latency)\./.test(String(key)));
  return {
    metrics: { ...rest, "tpot.mean": byTokens } as Metrics,
    warnings: [
      `inference-perf's time per output token, ${written} ms, counts the stream's blank lines as tokens. Its latencies give ${worked} ms, which is used, with no percentiles.`,
    ],
  };
}
