import type { Score } from "./run";

/** The `accuracyMetric` that chooses this score and no other. */
export function accuracyMetricOf({ task, filter, metric }: Score): string {
  return [task, filter ?? "none", metric].join("/");
}
