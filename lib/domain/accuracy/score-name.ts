import type { Score } from "@/lib/domain/runs/run";

/** The `accuracyMetric` that chooses this score and no other. */
export function accuracyMetricOf({ task, filter, metric }: Score): string {
  return [task, filter ?? "none", metric].join("/");
}

/** `gsm8k/flexible-extract/exact_match` as a person says it. */
export function scoreLabel(name: string): string {
  return name
    .replace(/^gsm8k(?:_local)?\b/, "GSM8K")
    .replace("/none/", "/")
    .replaceAll("/", " · ")
    .replace("exact_match", "exact match");
}
