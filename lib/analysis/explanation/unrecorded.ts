/** What the files lack for a closer answer, and the flag that would record it. */
import type { Cause } from "@/lib/domain/explanation/causes";
import type { ExplainedRun } from "@/lib/domain/explanation/explanation";
import { hitRateOf } from "./mechanisms";
import { centreOf, moveIn, type Pair } from "./pair";
import type { Phases } from "./split";

const SERVER_FLAGS: [RegExp, string][] = [
  [/llama/i, "start llama-server with --metrics"],
  [/sglang/i, "start SGLang with --enable-metrics"],
  [/trt|tensorrt/i, "set return_perf_metrics: true in TensorRT-LLM"],
  [/vllm/i, "start vLLM without --disable-log-stats"],
];

function howToRecord({ framework }: ExplainedRun): string {
  const server =
    SERVER_FLAGS.find(([name]) => name.test(framework ?? ""))?.[1] ??
    "have the server publish them (--metrics in llama-server, --enable-metrics in SGLang, return_perf_metrics in TensorRT-LLM)";
  return `To record them, ${server}, run AIPerf with --server-metrics URL, and post its server_metrics_export.json.`;
}

function whoLacks({ base, head }: Pair, has: (run: ExplainedRun) => boolean): string {
  return has(base) ? "The head has no" : has(head) ? "The base has no" : "Neither run has";
}

export function unrecorded(pair: Pair, phases: Phases | null, cause: Cause): string[] {
  if (cause === "none" || cause === "workload") return [];
  const isOpen = cause === "unknown";
  const lacksServer = !phases?.queueing && !moveIn(pair, "server_waiting.mean", "server_queue_time.mean");
  const hasQueue = ({ metrics }: ExplainedRun): boolean =>
    "server_waiting.mean" in metrics || "server_queue_time.mean" in metrics;
  return [
    lacksServer &&
      cause !== "stall" &&
      `${whoLacks(pair, hasQueue)} server metrics, which tell queueing from prefill, and show KV pressure and speculation. ${howToRecord(pair.head)}`,
    !phases &&
      !centreOf(pair, "ttft") &&
      `${whoLacks(pair, ({ metrics }) => "ttft.mean" in metrics)} time to the first token, which tells prefill from decode. Run the load with --streaming.`,
    (cause === "prefill" || (isOpen && phases?.["first-token"])) &&
      !hitRateOf(pair) &&
      `${whoLacks(pair, ({ metrics }) => "prefix_cache_hit_rate" in metrics)} prefix cache hit rate, so a loss of hits is not ruled out. AIPerf's --use-server-token-count records it from the responses, for which vLLM needs --enable-prompt-tokens-details.`,
    isOpen &&
      !pair.head.silences &&
      "The head has no per-request records, which would show a stall. Post AIPerf's profile_export.jsonl.",
  ].filter((text) => typeof text === "string");
}
