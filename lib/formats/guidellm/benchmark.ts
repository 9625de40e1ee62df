/** One load of a GuideLLM report. Up to 0.3 its settings are under `args`, and from 0.4 under `config`. */
import { minBy } from "es-toolkit";
import type { Load, LoadTiming } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { DamagedFile } from "@/lib/formats/format";
import { entriesAt, numberAt, textAt, valueAt } from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { type EndedRequest, errorsOf, recordsOf } from "@/lib/formats/text/request-list";
import { knownMetrics, statisticsOf } from "@/lib/formats/text/statistics";
import { isoTime } from "@/lib/formats/text/time";
import { isPresent } from "@/lib/util/collections";
import type { ListedRequests } from "./requests";
import { lengthsOf, loadOf } from "./workload";

/** Its `time_per_output_token_ms` counts the first token, in one way or another, so it is not our TPOT. */
const DISTRIBUTIONS = [
  ["request_latency", "e2e", 1000],
  ["time_to_first_token_ms", "ttft", 1],
  ["inter_token_latency_ms", "tpot", 1],
  ["prompt_token_count", "input_tokens", 1],
  ["output_token_count", "output_tokens", 1],
] as const;

const STOPPED_BECAUSE = new Map([
  ["max_errors", "too many requests failed"],
  ["max_error_rate", "too many requests failed"],
  ["max_global_error_rate", "too many requests failed"],
  ["over_saturation", "the server could not keep up with it"],
]);

const firstAt = (source: unknown, ...paths: string[]): unknown =>
  paths.map((path) => valueAt(source, path)).find(isPresent);

function metricsOf(benchmark: unknown): Metrics {
  // A rate's other statistics are over instants, and only its mean is the throughput.
  const rate = (name: string): number | undefined => numberAt(benchmark, `metrics.${name}.successful.mean`);
  const generates = !/embeddings|pooling/.test(textAt(benchmark, "config.backend.request_format") ?? "");
  return Object.assign(
    knownMetrics({
      duration: numberAt(benchmark, "duration"),
      request_throughput: rate("requests_per_second"),
      output_throughput: generates ? rate("output_tokens_per_second") : undefined,
      total_throughput: rate("tokens_per_second"),
      goodput: rate("request_goodput"),
    }),
    ...DISTRIBUTIONS.filter(([, family]) => generates || family !== "output_tokens").map(([name, family, factor]) =>
      statisticsOf(family, valueAt(benchmark, `metrics.${name}.successful`), factor),
    ),
  );
}

function countOf(benchmark: unknown, status: string): number {
  const count = numberAt(benchmark, `metrics.request_totals.${status}`, `request_totals.${status}`);
  if (count === undefined) throw new DamagedFile(`one of its benchmarks has no count of ${status} requests`);
  return checkedCount(count, `count of ${status} requests`) ?? 0;
}

/** Whether a warm-up or a cool-down leaves some of its requests out of the counts. */
function isTrimmed(benchmark: unknown): boolean {
  return ["warmup", "cooldown"].some((phase) =>
    [`args.${phase}_number`, `args.${phase}_duration`, `config.${phase}.percent`, `config.${phase}.value`].some(
      (path) => numberAt(benchmark, path),
    ),
  );
}

/** What ended the load: its count of requests, its time, or GuideLLM's own judgement. */
function endingOf(benchmark: unknown, made: number): { planned?: number; timed: boolean; stopped?: string } {
  const ends = entriesAt(benchmark, "scheduler_state.end_processing_constraints").map(([name]) => name);
  const reason = ends.map((name) => STOPPED_BECAUSE.get(name)).find(isPresent);
  const limits = entriesAt(benchmark, "config.constraints").map(([, constraint]) => constraint);
  const limit = (type: string, ...paths: string[]): number | undefined => {
    const constraint = limits.find((each) => textAt(each, "type_") === type);
    return numberAt(constraint, ...paths);
  };
  const most =
    numberAt(benchmark, "args.max_number") ?? limit("max_number", "max_num") ?? limit("max_requests", "args.count");
  const hasClock = numberAt(benchmark, "args.max_duration") !== undefined;
  const timed = ends.some((name) => /^max_(?:seconds|duration)$/.test(name)) || (hasClock && made < (most ?? made + 1));
  const ranOut = ends.includes("requests_exhausted");
  return {
    planned: timed || ranOut || isTrimmed(benchmark) ? undefined : most,
    timed,
    stopped: reason && `GuideLLM stopped the load early, because ${reason}`,
  };
}

/** The listed requests from the end of the warm-up on, and those of them that its numbers are over. */
function measuredRequests(benchmark: unknown, { ended }: ListedRequests): Record<"all" | "counted", EndedRequest[]> {
  const [from = 0, to = 0] = [numberAt(benchmark, "start_time"), numberAt(benchmark, "end_time")];
  const all = ended.filter(({ end }) => end >= from);
  return { all, counted: all.filter(({ start }) => start <= to) };
}

/** With every request listed, the load is followed through its cool-down too. */
function timingOf(benchmark: unknown, listed: ListedRequests, records: EndedRequest[] | undefined): LoadTiming {
  const [start = 0, end = 0] = [numberAt(benchmark, "start_time"), numberAt(benchmark, "end_time")];
  const from = minBy(records ?? [], (request) => request.start)?.start ?? start;
  const cooldown = records ? (numberAt(benchmark, "cooldown_duration") ?? 0) : 0;
  const cutOff =
    (cooldown > 0 ? numberAt(benchmark, "scheduler_metrics.requests_made.incomplete") : undefined) ??
    countOf(benchmark, "incomplete");
  const elapsedSeconds = Math.max(0, end + cooldown - from) || numberAt(benchmark, "duration");
  // Up to 0.3, a status's concurrency is over its own span, and a request that is cut off has a latency.
  const inFlight = numberAt(benchmark, "metrics.request_concurrency.incomplete.mean");
  const waited = valueAt(benchmark, "args")
    ? numberAt(benchmark, "metrics.request_latency.incomplete.mean")
    : inFlight && (inFlight * (numberAt(benchmark, "duration") ?? 0)) / countOf(benchmark, "incomplete");
  return {
    elapsedSeconds,
    cutOff,
    meanWaitSeconds: waited && Number.isFinite(waited) ? waited : undefined,
    lastTokenSeconds: listed.lastToken && listed.lastToken - from,
  };
}

/** `report` is the whole document, which from 0.4 has the data set's settings. */
export function loadOfBenchmark(benchmark: unknown, report: unknown, listed: ListedRequests): Load {
  const [ok = 0, errored = 0, cutOff = 0] = ["successful", "errored", "incomplete"].map((status) =>
    countOf(benchmark, status),
  );
  const { planned, timed, stopped } = endingOf(
    benchmark,
    numberAt(benchmark, "run_stats.requests_made.total") ?? ok + errored + cutOff,
  );
  const { all, counted } = measuredRequests(benchmark, listed);
  const records = counted.length > 0 && counted.length === ok + errored ? all : undefined;
  const [metrics, start] = [metricsOf(benchmark), numberAt(benchmark, "start_time")];
  const timing = timingOf(benchmark, listed, records);
  const version = textAt(report, "metadata.guidellm_version");
  const errors = errorsOf(counted, start ?? 0);
  const [onlyError] = errors;
  return {
    tool: "guidellm",
    source: "summary",
    fields: {
      ...loadOf(
        firstAt(benchmark, "config.strategy", "args.strategy"),
        firstAt(benchmark, "config.profile", "args.profile"),
      ),
      ...lengthsOf(
        firstAt(report, "config.spec.data", "args.data") ??
          firstAt(benchmark, "request_loader.data", "config.requests.data"),
      ),
      ...plausibleFields({
        model: textAt(benchmark, "config.backend.model", "worker.backend_model") ?? textAt(report, "args.model"),
        streaming: valueAt(benchmark, "config.backend.stream") ?? (ok === 0 || "ttft.mean" in metrics),
        plannedRequests: planned,
        startedAt: isoTime(start && start * 1000),
        env: version && { guidellm: version },
      }),
    },
    metrics,
    counts: { ok, errored, cancelled: 0 },
    // A sample shows what the errors were, but not how many there were of each.
    errors: records
      ? errors
      : onlyError && errors.length === 1
        ? [{ ...onlyError, count: errored, firstAt: null }]
        : [],
    records: records && recordsOf(records),
    timing: timed ? { ...timing, setSeconds: timing.elapsedSeconds } : { cutOff: timing.cutOff },
    incomplete: stopped,
    cancels: false,
  };
}
