/** `vllm bench throughput` and `vllm bench latency` run the engine in their own process, with no server. */
import type { Load } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { topologyOf } from "@/lib/domain/runs/topology";
import { asNumber, entriesAt, listAt, numberAt, textAt } from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { isPresent, known } from "@/lib/util/collections";
import { describeDistribution } from "@/lib/util/statistics";

type Result = Record<string, unknown>;
type Source = "summary" | "console";

/** The files have no settings. These are the names of the arguments, under which people add them too. */
function settingsOf(result: Result): Fields {
  const tp = numberAt(result, "tensor_parallel_size");
  const random =
    (textAt(result, "dataset_name") ?? "random") === "random" || !textAt(result, "dataset_path", "dataset");
  return plausibleFields({
    model: textAt(result, "model", "model_id", "model_name"),
    framework: (textAt(result, "backend") ?? "vllm").replace(/-chat$/, ""),
    topology: tp && topologyOf({ tp, pp: numberAt(result, "pipeline_parallel_size") }),
    isl: random ? numberAt(result, "random_input_len", "input_len") : undefined,
    osl: random ? numberAt(result, "random_output_len", "output_len") : undefined,
  });
}

/** `64x2.2k` is 64 prompts of about 2,200 tokens each, in and out. It is all that the file tells of its workload. */
function sizeOf(requests: number | undefined, tokensEach: number | undefined): string {
  if (!requests || !tokensEach) return "";
  const rounded = Number(tokensEach.toPrecision(2));
  return `-${requests}x${rounded < 1000 ? rounded : `${rounded / 1000}k`}`;
}

export function throughputLoad(result: Result, source: Source): Load {
  const requests = checkedCount(numberAt(result, "num_requests", "num_prompts"), "number of requests");
  const each = (key: string): number | undefined => {
    const tokens = numberAt(result, key);
    return tokens !== undefined && requests ? tokens / requests : undefined;
  };
  const [rate, tokenRate] = [numberAt(result, "requests_per_second"), numberAt(result, "tokens_per_second")];
  const size = sizeOf(requests, each("total_num_tokens") ?? (rate && tokenRate ? tokenRate / rate : undefined));
  return {
    tool: "vllm-bench-throughput",
    source,
    fields: { ...settingsOf(result), variant: `offline-throughput${size}` },
    metrics: known({
      duration: numberAt(result, "elapsed_time"),
      request_throughput: rate,
      // It counts the prompts' tokens too.
      total_throughput: tokenRate,
      output_throughput: numberAt(result, "output_tokens_per_second"),
      "input_tokens.mean": each("total_prompt_tokens"),
      "output_tokens.mean": each("total_output_tokens"),
    }) as Metrics,
    counts: requests === undefined ? null : { ok: requests, cancelled: null, errored: null },
    printsMore: true,
  };
}

/** Each time is that of a whole batch, whose requests begin and end together. */
export function latencyLoad(result: Result, source: Source): Load {
  const seconds = {
    ...describeDistribution("e2e", listAt(result, "latencies").map(asNumber).filter(isPresent)),
    ...known({
      ...Object.fromEntries(
        entriesAt(result, "percentiles").flatMap(([rank, value]) =>
          /^\d\d?(?:\.\d+)?$/.test(rank) ? [[`e2e.p${Number(rank)}`, asNumber(value)]] : [],
        ),
      ),
      "e2e.mean": numberAt(result, "avg_latency"),
      "e2e.std": numberAt(result, "std_latency"),
    }),
  } as Metrics;
  return {
    tool: "vllm-bench-latency",
    source,
    fields: {
      ...settingsOf(result),
      ...plausibleFields({ concurrency: numberAt(result, "batch_size") }),
      variant: "offline-latency",
    },
    metrics: Object.fromEntries(Object.entries(seconds).map(([key, value]) => [key, value * 1000])),
    counts: null,
  };
}
