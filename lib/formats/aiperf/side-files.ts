import type { DocumentFormat, Source } from "@/lib/formats/format";
import { hasKeys } from "@/lib/formats/text/json";
import { aiperfTimeslices } from "./timeslices";

/** Recognised so that it is not mistaken for a result, and kept unread. */
function kept(name: string, detect: (start: string, source: Source) => boolean): DocumentFormat {
  return { name, detect: (source) => detect(source.head.slice(0, 4096), source), read: async () => ({}) };
}

export const aiperfSideFiles: DocumentFormat[] = [
  kept("aiperf-warmup", (_start, { path }) => /(?:^|\/)phases\/[^/]*warm[^/]*\/[^/]+\.(?:json|jsonl|csv)$/i.test(path)),
  aiperfTimeslices,
  kept("aiperf-phases", (start) => hasKeys(start, "phases", "phase_kind", "metrics_json|successful_request_count")),
  kept("aiperf-inputs", (start) => hasKeys(start, "data", "session_id", "payloads")),
  kept(
    "aiperf-raw-records",
    (start) => hasKeys(start, "metadata", "payload|start_perf_ns") && !hasKeys(start, "metrics"),
  ),
];
