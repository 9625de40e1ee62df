import type { Evidence, Load, LoadTiming } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { ErrorGroup } from "@/lib/domain/runs/run";
import { errorGroup, mergeGroups } from "@/lib/formats/aiperf/failures";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { entriesAt, hasKeys, numberAt, parseObject, textAt, valueAt } from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { knownMetrics, statisticsOf } from "@/lib/formats/text/statistics";
import { baseName } from "@/lib/util/paths";
import { withTpotByTokens } from "./tpot";

/** Its inter-token latency is every gap, not each request's mean. The normalised time counts the first token. */
const LATENCIES = {
  request_latency: "e2e",
  time_to_first_token: "ttft",
  time_per_output_token: "tpot",
  inter_token_latency: "chunk_latency",
};

function metricsOf(report: unknown, ok: number): Metrics {
  const at = (path: string): unknown => valueAt(report, `successes.${path}`);
  const rate = (name: string): number | undefined => numberAt(report, `successes.throughput.${name}_per_sec`);
  const requests = rate("requests");
  // It counts an answer's tokens itself unless told to take the server's count. Its rates show which it used.
  const perRequest = (rate("output_tokens") ?? 0) / (requests ?? 1);
  const byServer = Math.abs((numberAt(at("output_tokens"), "mean") ?? -1) - perRequest) < 1e-6;
  return Object.assign(
    knownMetrics({
      duration: numberAt(report, "benchmark_time_seconds") ?? (requests ? ok / requests : undefined),
      request_throughput: requests,
      output_throughput: rate("output_tokens"),
      total_throughput: rate("total_tokens"),
      goodput: numberAt(at("goodput_metrics"), "request_goodput"),
    }),
    statisticsOf("input_tokens", at("prompt_len") ?? at("prompt_tokens")),
    statisticsOf("output_tokens", at(byServer ? "output_tokens" : "output_len")),
    ...Object.entries(LATENCIES).map(([name, family]) => statisticsOf(family, at(`latency.${name}`) ?? at(name), 1000)),
  );
}

/** A stage at a fixed concurrency queues all its requests in one second, and gives their number as its rate. */
export function stageFields(rate: number | undefined, concurrency: number | undefined, stage?: number): Fields {
  const fields = plausibleFields(concurrency ? { concurrency, plannedRequests: rate } : { requestRate: rate });
  return fields.concurrency || fields.requestRate || stage === undefined ? fields : { variant: `stage-${stage}` };
}

function errorsOf(report: unknown): ErrorGroup[] {
  return mergeGroups(
    entriesAt(report, "failures.by_label").map(([label, group]) => {
      const [, code, type] = /^(?:(\d{3}) - )?(.*)/s.exec(label) ?? [];
      const count = checkedCount(numberAt(group, "count"), "count of errors") ?? 0;
      return errorGroup(code ? Number(code) : undefined, type, textAt(group, "messages.0.message"), count);
    }),
  );
}

/** It waits for every request. None can have succeeded later than the slowest would have, had it been sent last. */
function timingOf(report: unknown, metrics: Metrics): LoadTiming {
  const [sendSeconds, slowest] = [numberAt(report, "load_summary.send_duration"), metrics["e2e.max"]];
  const elapsedSeconds = metrics.duration;
  if (sendSeconds === undefined || slowest === undefined || elapsedSeconds === undefined) return { sendSeconds };
  return { sendSeconds, elapsedSeconds, lastSuccessSeconds: Math.min(elapsedSeconds, sendSeconds + slowest / 1000) };
}

function loadOf(report: unknown, stage: number | undefined): Load {
  const [ok, errored, sent] = ["successes", "failures", "load_summary"].map((part) =>
    checkedCount(numberAt(report, `${part}.count`), `${part}.count`),
  );
  if (ok === undefined || errored === undefined) throw new DamagedFile("it has no count of successes or failures");
  if (sent !== undefined && sent !== ok + errored)
    throw new DamagedFile(`it counts ${sent} requests, but ${ok} successes and ${errored} failures`);
  const metrics = metricsOf(report, ok);
  const countsTokens = valueAt(report, "successes.token_count_mismatches") !== undefined;
  const setting = (name: string): number | undefined => numberAt(report, `load_summary.${name}`);
  return {
    tool: "inference-perf",
    source: "summary",
    fields: {
      ...stageFields(setting("requested_rate"), setting("concurrency"), stage),
      ...(ok > 0 ? { streaming: "ttft.mean" in metrics } : {}),
    },
    ...(countsTokens ? { metrics } : withTpotByTokens(metrics)),
    counts: { ok, errored, cancelled: 0 },
    errors: errorsOf(report),
    timing: timingOf(report, metrics),
    cancels: false,
  };
}

export const NO_STAGES: Evidence = {
  lacksLoad:
    "is over all of inference-perf's stages, which is no one load. Post its stage_N_lifecycle_metrics.json files",
};

const isLifecycle = (head: string): boolean =>
  hasKeys(head, "load_summary", "successes") && /"load_summary"\s*:\s*\{\s*"(?!count"\s*:\s*null)/.test(head);
const stageIn = (path: string): number | undefined => {
  const number = /stage_(\d+)_lifecycle/.exec(baseName(path))?.[1];
  return number === undefined ? undefined : Number(number);
};

/** The server's own account of a stage, and a part of a stage for each adapter, have the same outline as a stage. */
export const inferencePerfSideFiles: DocumentFormat = {
  name: "inference-perf-side-file",
  detect: ({ head, path }) =>
    (hasKeys(head, "load_summary", "successes") &&
      (!isLifecycle(head) || /adapter_.*_lifecycle|prometheus_metrics/.test(baseName(path)))) ||
    (/session_lifecycle_metrics/.test(baseName(path)) && hasKeys(head, "num_sessions|session_id")),
  read: async () => ({}),
};

export const inferencePerfStage: DocumentFormat = {
  name: "inference-perf-stage",
  usualName: /^stage_\d+_lifecycle_metrics\.json$/,
  detect: ({ head, path }) => isLifecycle(head) && (hasKeys(head, "requested_rate") || stageIn(path) !== undefined),
  read: async (source) => ({ loads: [loadOf(parseObject(await source.text()), stageIn(source.path))] }),
};

export const inferencePerfSummary: DocumentFormat = {
  name: "inference-perf-summary",
  detect: ({ head }) => isLifecycle(head),
  read: async () => NO_STAGES,
};
