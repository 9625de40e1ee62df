import type { Load } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { topologyOf } from "@/lib/domain/runs/topology";
import type { DocumentFormat } from "@/lib/formats/format";
import { asNumber, entriesAt, hasKeys, numberAt, parseObject, textAt } from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { known } from "@/lib/util/collections";

const STATS = new Map([
  ["minimum", "min"],
  ["maximum", "max"],
  ["average", "mean"],
]);
const PERCENTILE_SECTIONS = {
  e2e: "performance.request_latency_percentiles_ms",
  ttft: "streaming_metrics.ttft_percentiles",
  tpot: "streaming_metrics.tpot_percentiles",
  user_throughput: "streaming_metrics.gen_tps_percentiles",
};

function metricsOf(report: unknown): Metrics {
  const milliseconds = numberAt(report, "performance.total_latency_ms");
  const metrics = known({
    // "Total latency" is the length of the whole run.
    duration: milliseconds === undefined ? undefined : milliseconds / 1000,
    request_throughput: numberAt(report, "performance.request_throughput_req_s"),
    output_throughput: numberAt(report, "performance.system_output_throughput_tok_s"),
    total_throughput: numberAt(report, "performance.system_total_throughput_tok_s"),
    "user_e2e_throughput.mean": numberAt(report, "performance.output_throughput_per_user_tok_s"),
    "user_throughput.mean": numberAt(report, "streaming_metrics.token_output_speed_tok_s"),
    "e2e.mean": numberAt(report, "performance.avg_request_latency_ms"),
    "ttft.mean": numberAt(report, "streaming_metrics.avg_ttft_ms"),
    "tpot.mean": numberAt(report, "streaming_metrics.avg_tpot_ms"),
    "input_tokens.mean": numberAt(report, "request_info.avg_input_length"),
    "output_tokens.mean": numberAt(report, "request_info.avg_output_length"),
  }) as Metrics;
  for (const [family, section] of Object.entries(PERCENTILE_SECTIONS)) {
    for (const [name, cell] of entriesAt(report, section)) {
      const [stat, value] = [STATS.get(name) ?? /^p\d+$/.exec(name)?.[0], asNumber(cell)];
      if (stat && value !== undefined) metrics[`${family}.${stat}`] = value;
    }
  }
  return metrics;
}

/** A trtllm-bench report, in the shape of its JSON file. */
export function loadFromReport(report: unknown, source: "summary" | "console"): Load {
  const metrics = metricsOf(report);
  const [tp, pp, ep] = ["tp_size", "pp_size", "ep_size"].map((key) => numberAt(report, `world_info.${key}`));
  const requests = checkedCount(numberAt(report, "request_info.num_requests"), "number of requests");
  const version = textAt(report, "engine.version");
  const length = (key: string): number | undefined => (Number.isInteger(metrics[key]) ? metrics[key] : undefined);
  const quantization = textAt(report, "engine.quantization");
  return {
    tool: "trtllm-bench",
    source,
    fields: plausibleFields({
      model: textAt(report, "engine.model"),
      framework: "trtllm",
      precision: quantization && quantization !== "None" ? quantization.toLowerCase() : undefined,
      gpus: tp === undefined ? undefined : tp * (pp ?? 1),
      topology: tp === undefined ? undefined : topologyOf({ tp, pp, ep }),
      // The report has only measured lengths. A whole-number mean is a fixed length, and so the setting.
      isl: length("input_tokens.mean"),
      osl: length("output_tokens.mean"),
      streaming: "ttft.mean" in metrics,
      profile: known({
        max_batch_size: numberAt(report, "world_info.max_batch_size"),
        max_num_tokens: numberAt(report, "world_info.max_num_tokens"),
        "scheduler_config.capacity_scheduler_policy": textAt(report, "world_info.scheduling_policy"),
      }),
      env: version ? { tensorrt_llm: version } : undefined,
    }),
    metrics,
    // These versions record no error count.
    counts: requests === undefined ? null : { ok: requests, cancelled: null, errored: null },
    cancels: false,
    meanConcurrency: numberAt(report, "request_info.avg_num_concurrent_requests"),
  };
}

export const trtllmBenchJson: DocumentFormat = {
  name: "trtllm-bench-json",
  detect: ({ head }) => hasKeys(head, "engine", "world_info"),
  read: async (source) => ({ loads: [loadFromReport(parseObject(await source.text()), "summary")] }),
};
