import type { Load } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { asNumber, numberAt, textAt } from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { startOf } from "@/lib/formats/text/time";
import { known } from "@/lib/util/collections";
import { setLengths } from "./lengths";
import { detailedRequests } from "./requests";
import { sweptSettings } from "./sweep";

/** ITL here is the gap between streamed chunks, which with speculative decoding hold several tokens. */
export const FAMILIES = new Map([
  ["ttft", "ttft"],
  ["tpot", "tpot"],
  ["itl", "chunk_latency"],
  ["e2el", "e2e"],
  ["e2e_latency", "e2e"],
]);
const LATENCY_KEY = /^(mean|median|std|min|max|p\d+(?:\.\d+)?)_(\w+)_ms$/;

function metricsOf(result: Record<string, unknown>, completed: number | undefined): Metrics {
  // For embeddings the client writes 0 where there is nothing to count.
  const generates = !/embed|rerank|pooling/.test(textAt(result, "backend") ?? "");
  const [duration, input] = [numberAt(result, "duration"), numberAt(result, "total_input_tokens")];
  const output = generates ? numberAt(result, "total_output_tokens") : undefined;
  const over = (amount: number | undefined, divisor: number | undefined): number | undefined =>
    amount !== undefined && divisor ? amount / divisor : undefined;
  const metrics = known({
    duration,
    output_throughput: generates ? numberAt(result, "output_throughput") : undefined,
    total_throughput:
      numberAt(result, "total_token_throughput", "total_throughput") ??
      over(input === undefined || output === undefined ? undefined : input + output, duration),
    request_throughput: numberAt(result, "request_throughput") ?? over(completed, duration),
    goodput: numberAt(result, "request_goodput", "request_goodput:"),
    "input_tokens.mean": over(input, completed),
    "output_tokens.mean": over(output, completed),
    // TensorRT-LLM divides by the whole request time, so this is not 1 / TPOT.
    "user_e2e_throughput.mean": numberAt(result, "user_throughput"),
  }) as Metrics;
  for (const [key, cell] of Object.entries(result)) {
    const value = asNumber(cell);
    const [, stat, name = ""] = LATENCY_KEY.exec(key) ?? [];
    const family = FAMILIES.get(name);
    // With nothing to measure, the tools write 0 ms.
    const measured = value !== undefined && (value > 0 || (stat === "std" && Boolean(result[`mean_${name}_ms`])));
    if (family && measured) metrics[`${family}.${stat === "median" ? "p50" : stat}`] = value;
  }
  return metrics;
}

/** With the details saved, `errors` has an entry for every request that was sent. */
function unlisted({ errors }: Record<string, unknown>, completed: number | undefined): number | undefined {
  const sent = Array.isArray(errors) ? errors.length : 0;
  return completed !== undefined && sent > 0 && sent >= completed ? sent - completed : undefined;
}

/** The client writes what `--metadata` gave it between two keys of its own. It is how people tell their runs apart. */
function metadataOf(result: Record<string, unknown>): Fields {
  const keys = Object.keys(result);
  const [from, to] = [keys.indexOf("num_prompts"), keys.indexOf("request_rate")];
  const own = keys.slice(0, from).includes("tokenizer_id") && 0 < from && from < to ? keys.slice(from + 1, to) : [];
  const { framework, ...labels } = known(
    Object.fromEntries([...own, "label"].map((key) => [key, textAt(result, key)])),
  );
  return plausibleFields({ framework, labels: Object.keys(labels).length > 0 ? labels : undefined });
}

/** The clients of SGLang and vLLM ask the server for it. */
function speculationOf(result: Record<string, unknown>): Metrics {
  const length = numberAt(result, "accept_length", "spec_decode_acceptance_length");
  return length !== undefined && length >= 1 ? { speculation_accept_length: length } : {};
}

/** One result of vLLM's, SGLang's or TensorRT-LLM's client, under the keys of its JSON file. */
export function loadFromResult(result: Record<string, unknown>, source: "summary" | "console"): Load {
  const completed = checkedCount(numberAt(result, "completed"), "count of successful requests");
  const failed = checkedCount(numberAt(result, "failed"), "count of failed requests") ?? unlisted(result, completed);
  const { isl, osl, variant, ...lengths } = setLengths(result);
  return {
    tool: "benchmark-serving",
    source,
    fields: plausibleFields({
      ...sweptSettings(result),
      ...metadataOf(result),
      model: textAt(result, "model_id", "server_info.model_path", "model"),
      // SGLang's `concurrency` is a measured mean, not the setting.
      concurrency: numberAt(result, "max_concurrency"),
      requestRate: numberAt(result, "request_rate"),
      plannedRequests: numberAt(result, "num_prompts"),
      isl,
      osl,
      variant,
    }),
    metrics: completed === 0 ? {} : metricsOf(result, completed),
    usage: speculationOf(result),
    counts:
      completed === undefined
        ? null
        : { ok: completed, cancelled: failed === undefined ? null : 0, errored: failed ?? null },
    measures: detailedRequests(result),
    cancels: false,
    ...lengths,
    repeat: numberAt(result, "run_number"),
    ...startOf(result.date),
    timing: { stampedAtEnd: true },
  };
}
