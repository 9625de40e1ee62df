import { SCORE_KEY } from "@/lib/domain/runs/metrics";

export const THROUGHPUTS = ["output_throughput", "total_throughput"];
export const LATENCIES = ["ttft", "tpot", "e2e"];
export const TAILS = LATENCIES.map((family) => `${family}.p99`);

/**
 * Every metric key that can make a run a regression. `Run.readings` holds only these, so a new one needs a migration
 * that sets that column to null.
 */
export const HEADLINE_KEYS: string[] = [
  ...THROUGHPUTS,
  ...LATENCIES.flatMap((family) => [`${family}.p50`, `${family}.mean`]),
  SCORE_KEY,
  ...TAILS,
];
