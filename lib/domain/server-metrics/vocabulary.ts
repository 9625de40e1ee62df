/**
 * Each engine's names for our metrics. A worker takes the first that it has. A name is written as Prometheus shows it,
 * less `_total`, and matches with `_` for `:`. Names that begin with `log:` and `gpu:` are our readers' own.
 */
import type { SeriesId, SeriesType } from "./series";

/** Over workers, a `sum` adds the means. Every other statistic is the largest. */
export const GAUGES: Record<string, { means: "sum" | "max"; names: string[] }> = {
  server_waiting: {
    means: "sum",
    names: [
      "vllm:num_requests_waiting",
      "sglang:num_queue_reqs",
      "trtllm_num_requests_waiting",
      "llamacpp:requests_deferred",
      "log:waiting",
      "dynamo_frontend_queued_requests",
    ],
  },
  server_running: {
    means: "sum",
    names: [
      "vllm:num_requests_running",
      "sglang:num_running_reqs",
      "trtllm_num_requests_running",
      "llamacpp:requests_processing",
      "log:running",
      "dynamo_frontend_inflight_requests",
      "dynamo_frontend_active_requests",
    ],
  },
  server_kv_use: {
    means: "max",
    names: [
      "vllm:kv_cache_usage_perc",
      "vllm:gpu_cache_usage_perc",
      "sglang:token_usage",
      "trtllm_kv_cache_utilization",
      "llamacpp:kv_cache_usage_ratio",
      "dynamo_component_gpu_cache_usage_percent",
      "dynamo_component_kvstats_gpu_cache_usage_percent",
      "log:kv_use",
    ],
  },
};

export const COUNTERS: Record<string, string[]> = {
  server_preemptions: ["vllm:num_preemptions", "sglang:num_retracted_requests", "log:preemptions"],
  server_prefill_tokens: ["llamacpp:prompt_tokens"],
};

/** Histograms in seconds. TensorRT-LLM's had no prefix at first. */
export const TIMES: Record<string, string[]> = {
  server_queue_time: [
    "vllm:request_queue_time_seconds",
    "sglang:queue_time_seconds",
    "trtllm_request_queue_time_seconds",
    "request_queue_time_seconds",
  ],
  server_prefill_time: [
    "vllm:request_prefill_time_seconds",
    "sglang:per_stage_req_latency_seconds{prefill_forward}",
    "trtllm_request_prefill_time_seconds",
  ],
  server_decode_time: ["vllm:request_decode_time_seconds", "trtllm_request_decode_time_seconds"],
  server_ttft: [
    "vllm:time_to_first_token_seconds",
    "sglang:time_to_first_token_seconds",
    "trtllm_time_to_first_token_seconds",
    "time_to_first_token_seconds",
    "dynamo_frontend_time_to_first_token_seconds",
  ],
};

export interface Ratio {
  of: string;
  /** Added up. */
  over: string[];
}

const speculation = (over: string, engines: string[]): Ratio[] =>
  engines.map((engine) => ({
    of: `${engine}:spec_decode_num_accepted_tokens`,
    over: [`${engine}:spec_decode_num_${over}`],
  }));

/** One counter over others. The `gauges` are an engine's own running figure, and stand in where it has no counters. */
export const RATIOS: Record<string, { ratios: Ratio[]; plus?: number; gauges?: string[] }> = {
  prefix_cache_hit_rate: {
    ratios: [
      { of: "vllm:prefix_cache_hits", over: ["vllm:prefix_cache_queries"] },
      { of: "vllm:gpu_prefix_cache_hits", over: ["vllm:gpu_prefix_cache_queries"] },
      { of: "sglang:cached_tokens", over: ["sglang:prompt_tokens"] },
      { of: "trtllm_kv_cache_reused_blocks", over: ["trtllm_kv_cache_reused_blocks", "trtllm_kv_cache_missed_blocks"] },
      { of: "llamacpp:prompt_tokens_cached", over: ["llamacpp:prompt_tokens_cached", "llamacpp:prompt_tokens"] },
      { of: "log:cached_tokens", over: ["log:cached_tokens", "log:new_tokens"] },
      { of: "dynamo_frontend_cached_tokens", over: ["dynamo_frontend_input_sequence_tokens"] },
    ],
    gauges: [
      "vllm:gpu_prefix_cache_hit_rate",
      "sglang:cache_hit_rate",
      "trtllm_kv_cache_hit_rate",
      "dynamo_component_kv_cache_hit_rate",
      "dynamo_component_kvstats_gpu_prefix_cache_hit_rate",
      "log:hit_rate",
    ],
  },
  cached_prompt_share: { ratios: [{ of: "vllm:prompt_tokens_cached", over: ["vllm:prompt_tokens"] }] },
  // Each step also gives the token that the model itself sampled.
  speculation_accept_length: {
    ratios: speculation("drafts", ["vllm", "llamacpp"]),
    plus: 1,
    gauges: ["sglang:spec_accept_length", "trtllm_spec_decode_acceptance_length", "log:accept_length"],
  },
  speculation_accept_rate: {
    ratios: speculation("draft_tokens", ["vllm", "trtllm", "llamacpp"]),
    gauges: ["sglang:spec_accept_rate", "vllm:spec_decode_draft_acceptance_rate"],
  },
  server_prefill_speed: { ratios: [{ of: "llamacpp:prompt_tokens", over: ["llamacpp:prompt_seconds"] }] },
  server_decode_speed: { ratios: [{ of: "llamacpp:tokens_predicted", over: ["llamacpp:tokens_predicted_seconds"] }] },
};

export const GPU_POWER = "gpu:power";
export const GPU_USE = "gpu:utilization";

/** The one spelling of a name. */
export const plainName = (name: string): string => name.replace(":", "_").replace(/_total$/, "");

/** SGLang has one histogram for all stages of a request. */
export function signalOf({ name, labels }: Pick<SeriesId, "name" | "labels">): string {
  return name.includes("per_stage") ? `${plainName(name)}{${labels.stage}}` : plainName(name);
}

const typed = (type: SeriesType, names: string[]): [string, SeriesType][] =>
  names.map((name) => [plainName(name), type]);

const TYPES = new Map([
  ...Object.values(GAUGES).flatMap(({ names }) => typed("gauge", names)),
  ...typed("gauge", [GPU_POWER, GPU_USE]),
  ...typed("counter", Object.values(COUNTERS).flat()),
  ...typed("histogram", Object.values(TIMES).flat()),
  ...Object.values(RATIOS).flatMap(({ ratios, gauges = [] }) => [
    ...ratios.flatMap(({ of, over }) => typed("counter", [of, ...over])),
    ...typed("gauge", gauges),
  ]),
]);

/** Undefined for a series that is not in the vocabulary. */
export function knownTypeOf(id: Pick<SeriesId, "name" | "labels">): SeriesType | undefined {
  return TYPES.get(signalOf(id));
}
