import type { Metrics } from "@/lib/domain/runs/metrics";
import { type MetricRow, scalarOf } from "./metric-names";

/** What AIPerf takes from a response's own account of its tokens. */
export const USAGE_KEYS = [
  "usage_prompt_tokens",
  "usage_prompt_cache_read_tokens",
  "spec_decode_steps",
  "spec_decode_accepted_draft_tokens",
  "spec_decode_draft_tokens",
] as const;
export type UsageKey = (typeof USAGE_KEYS)[number];

/** The server's metrics as its responses give them. `totalOf` is a key's sum over the requests that had it. */
export function usageMetrics(totalOf: (key: UsageKey) => number | undefined): Metrics {
  const [prompt, cached, steps, accepted, drafted] = USAGE_KEYS.map(totalOf);
  const share = (part: number | undefined, whole: number | undefined): number | undefined =>
    part !== undefined && whole && part >= 0 && part <= whole ? part / whole : undefined;
  const metrics = {
    prefix_cache_hit_rate: share(cached, prompt),
    speculation_accept_rate: share(accepted, drafted),
    speculation_accept_length:
      accepted !== undefined && accepted >= 0 && steps && steps > 0 ? 1 + accepted / steps : undefined,
  };
  return Object.fromEntries(
    Object.entries(metrics).filter((entry): entry is [string, number] => entry[1] !== undefined),
  );
}

/** From a summary, in JSON or CSV. A mean alone will not do: vLLM leaves the cached tokens out of a response that has none. */
export function usageOfRows(rows: MetricRow[]): Metrics {
  return usageMetrics((key) => {
    const stats = rows.find((row) => row.key === key)?.stats;
    const [mean, count] = [stats?.get("avg"), stats?.get("count")];
    return (
      scalarOf(rows, `total_${key}`) ??
      stats?.get("sum") ??
      (mean === undefined || count === undefined ? undefined : mean * count)
    );
  });
}
