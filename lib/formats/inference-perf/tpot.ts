import { omitBy } from "es-toolkit";
import type { Load } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { formatNumber } from "@/lib/util/display";

/** Counting an answer's tokens again from its text, as the tool does, is off by less than this. */
const NOTICEABLE = 1.25;

/**
 * Up to 0.4, inference-perf divides by the pieces that it read, not by tokens. A piece may hold several tokens, or be
 * the blank line between two events, which halves its TPOT. The means show when that is so, and give the true mean.
 */
export function withTpotByTokens(metrics: Metrics): Pick<Load, "metrics" | "warnings"> {
  const at = (key: string): number => metrics[key] ?? Number.NaN;
  const byTokens = (at("e2e.mean") - at("ttft.mean")) / (at("output_tokens.mean") - 1);
  const isOff = (key: string): boolean => Math.abs(Math.log(byTokens / at(key))) > Math.log(NOTICEABLE);
  if (!Number.isFinite(byTokens) || byTokens <= 0 || !isOff("chunk_latency.mean") || !isOff("tpot.mean"))
    return { metrics };
  const wrong = byTokens > at("chunk_latency.mean") ? /^(?:tpot|chunk_latency)\./ : /^tpot\./;
  return {
    metrics: { ...omitBy(metrics, (_value, key) => wrong.test(String(key))), "tpot.mean": byTokens } as Metrics,
    warnings: [
      `inference-perf's time per output token, ${formatNumber(at("tpot.mean"))} ms, is for each piece of the stream. For each token its latencies give ${formatNumber(byTokens)} ms, which is used, with no percentiles.`,
    ],
  };
}
