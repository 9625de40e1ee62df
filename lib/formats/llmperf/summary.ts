import { mapKeys, pickBy } from "es-toolkit";
import type { Load } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { flattenSettings, plausibleFields } from "@/lib/domain/runs/read-fields";
import type { ErrorGroup } from "@/lib/domain/runs/run";
import { errorGroup, mergeGroups } from "@/lib/formats/aiperf/failures";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { hasKeys, numberAt, parseObject, textAt } from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { knownMetrics, statisticsOf } from "@/lib/formats/text/statistics";
import { isoTime } from "@/lib/formats/text/time";

type Summary = Record<string, unknown>;

/** Any other key was given with `--metadata`. */
const OWN_KEY =
  /^(?:results_|additional_sampling_params|(?:mean|stddev)_(?:in|out)put_tokens$|(?:version|name|model|timestamp|num_concurrent_requests)$)/;

function distribution(summary: Summary, name: string, family: string, factor = 1): Metrics {
  const prefix = `results_${name}_`;
  const own = pickBy(summary, (_value, key) => key.startsWith(prefix));
  return statisticsOf(
    family,
    mapKeys(own, (_value, key) => key.slice(prefix.length).replace("quantiles_", "")),
    factor,
  );
}

/** Early versions counted chunks for this, and tokens for all else. The ratio of the means then lies outside its range. */
function perUser(summary: Summary, metrics: Metrics): Metrics {
  const rates = distribution(summary, "request_output_throughput_token_per_s", "user_e2e_throughput");
  const overall = (1000 * (metrics["output_tokens.mean"] ?? 0)) / (metrics["e2e.mean"] ?? 1);
  const [least = 0, most = overall] = [rates["user_e2e_throughput.min"], rates["user_e2e_throughput.max"]];
  return overall >= least * 0.99 && overall <= most * 1.01 ? rates : {};
}

/** Its `inter_token_latency_s` is the whole request's time over its tokens, the first included, and is not used. */
function metricsOf(summary: Summary, ok: number): Metrics {
  const requests = (numberAt(summary, "results_num_completed_requests_per_min") ?? 0) / 60 || undefined;
  const output = numberAt(summary, "results_mean_output_throughput_token_per_s");
  const input = numberAt(summary, "results_number_input_tokens_mean");
  const metrics = {
    ...knownMetrics({
      duration: requests && ok / requests,
      request_throughput: requests,
      output_throughput: output,
      total_throughput: requests && input && output ? output + input * requests : undefined,
    }),
    ...distribution(summary, "end_to_end_latency_s", "e2e", 1000),
    ...distribution(summary, "ttft_s", "ttft", 1000),
    ...distribution(summary, "number_input_tokens", "input_tokens"),
    ...distribution(summary, "number_output_tokens", "output_tokens"),
  };
  return { ...metrics, ...perUser(summary, metrics) };
}

/** Its code is -1 where there was no HTTP status. */
export function errorOfCode(code: number | undefined, message: string | undefined, count: number): ErrorGroup {
  return errorGroup(code && code > 0 ? code : undefined, undefined, message, count);
}

/** From a Python dictionary as text: `{429.0: 130}`, or `{np.float64(429.0): np.int64(130)}`. */
function errorsOf(frequency: string): ErrorGroup[] {
  const pairs = frequency
    .slice(0, 4000)
    .replace(/np\.\w+\(|[)']/g, "")
    .matchAll(/(-?\d{1,9})(?:\.0)?: (\d{1,9})\b/g);
  return mergeGroups([...pairs].map(([, code, count]) => errorOfCode(Number(code), undefined, Number(count))));
}

function loadOf(summary: Summary): Load {
  const [ok, errored, started] = ["num_completed_requests", "number_errors", "num_requests_started"].map((name) =>
    checkedCount(numberAt(summary, `results_${name}`), `results_${name}`),
  );
  if (ok === undefined) throw new DamagedFile("it has no results_num_completed_requests");
  const metrics = metricsOf(summary, ok);
  const labels = pickBy(summary, (_value, key) => !OWN_KEY.test(key));
  return {
    tool: "llmperf",
    source: "summary",
    fields: plausibleFields({
      model: textAt(summary, "model"),
      concurrency: numberAt(summary, "num_concurrent_requests"),
      isl: numberAt(summary, "mean_input_tokens"),
      osl: numberAt(summary, "mean_output_tokens"),
      streaming: true,
      plannedRequests: started === ok + (errored ?? 0) ? undefined : started,
      // The stamp is of when it saved its results.
      startedAt: isoTime(((numberAt(summary, "timestamp") ?? 0) - (metrics.duration ?? 0)) * 1000),
      labels: Object.keys(labels).length > 0 ? labels : undefined,
    }),
    metrics,
    counts: { ok, errored: errored ?? null, cancelled: 0 },
    errors: errorsOf(textAt(summary, "results_error_code_frequency") ?? ""),
    cancels: false,
  };
}

export const llmperfSummary: DocumentFormat = {
  name: "llmperf-summary",
  detect: ({ head }) =>
    /^\s*\{/.test(head) &&
    (hasKeys(head, "results_(?:ttft|end_to_end_latency|inter_token_latency)_s_\\w+") ||
      hasKeys(head, "results", "ttft_s", "quantiles", "num_completed_requests")),
  async read(source) {
    // Some wrappers save it before it is flattened. Others keep it under a key of their own, and that is not read.
    const summary = mapKeys(flattenSettings(parseObject(await source.text())), (_value, key) =>
      key.replaceAll(".", "_"),
    );
    return Object.keys(summary).some((key) => /^results_\w+_s_mean$/.test(key)) ? { loads: [loadOf(summary)] } : null;
  },
};
