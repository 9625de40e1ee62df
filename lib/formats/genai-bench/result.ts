import { sumBy } from "es-toolkit";
import type { Load } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { errorGroup, mergeGroups } from "@/lib/formats/aiperf/failures";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { asNumber, entriesAt, hasKeys, numberAt, textAt, valueAt } from "@/lib/formats/text/json";
import { readLargeJson } from "@/lib/formats/text/large-json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { type MeasuredRequest, measuresOf } from "@/lib/formats/text/request-list";
import { knownMetrics, statisticsOf } from "@/lib/formats/text/statistics";
import { clip } from "@/lib/util/text";
import { caseOf } from "./scenario";

const MILLISECONDS = new Map(Object.entries({ s: 1000, ms: 1 }));

/** Sums over the listed requests that succeeded, the warm-up's too, and a message for each code of those that failed. */
class Listed {
  ok = 0;
  inputTokens = 0;
  outputTokens = 0;
  latency = 0;
  readonly requests: MeasuredRequest[] = [];
  readonly messages = new Map<number, string | undefined>();

  readonly add = (request: unknown): void => {
    const code = numberAt(request, "error_code");
    if (code) {
      if (!this.messages.has(code)) this.messages.set(code, textAt(request, "error_message")?.slice(0, 400));
      return;
    }
    const [inputTokens, outputTokens] = ["num_input_tokens", "num_output_tokens"].map((key) => numberAt(request, key));
    const e2e = numberAt(request, "e2e_latency");
    this.ok++;
    this.inputTokens += inputTokens ?? 0;
    this.outputTokens += outputTokens ?? 0;
    this.latency += e2e ?? 0;
    this.requests.push({ inputTokens, outputTokens, e2e, ttft: outputTokens ? numberAt(request, "ttft") : undefined });
  };
}

/** How many requests its statistics are over. They leave out the warm-up and the cool-down. */
function measuredCount(totals: unknown): number {
  const at = (name: string): number => numberAt(totals, `stats.e2e_latency.${name}`) ?? Number.NaN;
  return Math.round(at("sum") / at("mean"));
}

/** With a warm-up or a cool-down, it divides the tokens of the other requests by the whole load's time. */
function tokenRates(totals: unknown, listed: Listed, ok: number): Pick<Load, "metrics" | "warnings"> {
  const at = (path: string): number => numberAt(totals, path) ?? Number.NaN;
  const [output, total] = ["output", "total_tokens"].map((of) =>
    numberAt(totals, `mean_${of}_throughput_tokens_per_s`),
  );
  if (!(measuredCount(totals) < ok && at("run_duration") > 0) || listed.ok !== ok)
    return { metrics: knownMetrics({ output_throughput: output, total_throughput: total }) };
  return {
    metrics: {
      output_throughput: listed.outputTokens / at("run_duration"),
      total_throughput: (listed.inputTokens + listed.outputTokens) / at("run_duration"),
    },
    warnings: [
      "genai-bench's token rates leave out the tokens of the warm-up and cool-down, but not their time. The rates here are of all requests.",
    ],
  };
}

function metricsOf(totals: unknown, rates: Metrics, factor: number): Metrics {
  const of = (family: string, name: string, scale = 1): Metrics =>
    statisticsOf(family, valueAt(totals, `stats.${name}`), scale);
  const { output_throughput: output, ...others } = rates;
  // For embeddings and ranking it writes zeros for all that is about the output.
  const generates =
    !/^[ER]\(/.test(textAt(totals, "scenario") ?? "") && textAt(totals, "iteration_type") !== "batch_size";
  const perMinute = numberAt(totals, "requests_per_minute");
  const ofOutput = {
    ...knownMetrics({ output_throughput: output }),
    ...of("ttft", "ttft", factor),
    ...of("tpot", "tpot", factor),
    ...of("user_throughput", "output_inference_speed"),
    ...of("output_tokens", "num_output_tokens"),
  };
  return {
    ...knownMetrics({
      duration: numberAt(totals, "run_duration"),
      request_throughput: numberAt(totals, "requests_per_second") ?? (perMinute && perMinute / 60),
    }),
    ...others,
    ...of("e2e", "e2e_latency", factor),
    ...of("input_tokens", "num_input_tokens"),
    ...(generates ? ofOutput : {}),
  };
}

function loadOf(result: unknown, listed: Listed): Load {
  const totals = valueAt(result, "aggregated_metrics");
  const unit = textAt(result, "_time_unit") ?? "s";
  const factor = MILLISECONDS.get(unit);
  if (!factor) throw new DamagedFile(`its times are in "${clip(unit, 30)}", which is neither s nor ms`);
  const ok = checkedCount(numberAt(totals, "num_completed_requests"), "num_completed_requests");
  if (ok === undefined) throw new DamagedFile("it has no num_completed_requests");
  const errors = entriesAt(totals, "error_codes_frequency").map(([code, count]) =>
    errorGroup(
      asNumber(code),
      undefined,
      listed.messages.get(Number(code)),
      checkedCount(asNumber(count), "count of errors") ?? 0,
    ),
  );
  // When it stops with an error, it saves what it has before adding anything up.
  const errored = Math.max(
    checkedCount(numberAt(totals, "num_error_requests"), "num_error_requests") ?? 0,
    sumBy(errors, ({ count }) => count),
  );
  const [seconds, concurrency] = [numberAt(totals, "run_duration"), numberAt(totals, "num_concurrency")];
  const { metrics: rates, warnings } = tokenRates(totals, listed, ok);
  // Each user sends its next request at once. So the time that no answer accounts for went on waiting for the last.
  const answering = listed.ok === ok && concurrency ? (listed.latency * factor) / 1000 / concurrency : 0;
  const inMs = (time?: number): number | undefined => time && time * factor;
  const requests = listed.requests.map((each) => ({ ...each, e2e: inMs(each.e2e), ttft: inMs(each.ttft) }));
  return {
    tool: "genai-bench",
    source: "summary",
    fields: { ...caseOf(textAt(totals, "scenario"), concurrency, numberAt(totals, "batch_size")), streaming: true },
    metrics: seconds !== 0 ? metricsOf(totals, rates, factor) : {},
    counts: { ok, errored, cancelled: 0 },
    errors: mergeGroups(errors),
    measures: measuredCount(totals) === listed.ok ? measuresOf(requests) : undefined,
    timing: { elapsedSeconds: seconds, unansweredSeconds: seconds && answering ? seconds - answering : undefined },
    incomplete: seconds !== 0 ? undefined : "genai-bench stopped with an error before it had added up this load",
    warnings,
    cancels: false,
  };
}

export const genaiBenchResult: DocumentFormat = {
  name: "genai-bench-result",
  usualName: /_(?:num_concurrency|batch_size)_\d+_time_\d+s\.json$/,
  detect: ({ head }) => /^\s*\{/.test(head) && hasKeys(head, "aggregated_metrics", "scenario", "num_concurrency"),
  async read(source) {
    const listed = new Listed();
    const result = await readLargeJson(source, /^individual_request_metrics$/, listed.add);
    return valueAt(result, "aggregated_metrics") ? { loads: [loadOf(result, listed)] } : null;
  },
};
