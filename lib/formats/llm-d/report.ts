/** llm-d's benchmark report: one load of another tool, converted to a common form, with the deployment that served it. */
import type { Counts, Load, LoadTiming } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { DamagedFile, type DocumentFormat, type Source } from "@/lib/formats/format";
import { withTpotByTokens } from "@/lib/formats/inference-perf/tpot";
import { listAt, looksLikeJson, numberAt, parseObject, textAt, valueAt } from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { knownMetrics, statisticsOf } from "@/lib/formats/text/statistics";
import { isoTime, wallClock } from "@/lib/formats/text/time";
import { looksLikeYaml, parseYamlMap } from "@/lib/formats/text/yaml";
import { baseName, folderOf } from "@/lib/util/paths";
import { clip } from "@/lib/util/text";
import { deploymentOf } from "./deployment";
import { loadFieldsOf, toolOf } from "./load";
import { withoutTimeSeries } from "./time-series";

const MILLISECONDS = new Map(Object.entries({ s: 1000, ms: 1, "s/token": 1000, "ms/token": 1 }));

/** The converter keeps each tool's names, and so each tool's meanings. */
function familiesOf(tool: string): Record<string, string> {
  const common = { request_latency: "e2e", time_to_first_token: "ttft" };
  return tool === "guidellm" || tool === "aiperf"
    ? { ...common, inter_token_latency: "tpot" }
    : { ...common, time_per_output_token: "tpot", inter_token_latency: "chunk_latency" };
}

function latencyOf(results: unknown, name: string, family: string, tool: string): Metrics {
  const block = valueAt(results, `latency.${name}`);
  if (!block) return {};
  // Older converters labelled GuideLLM's seconds as milliseconds, so that a request ended before its first token.
  const endsTooSoon = (numberAt(block, "mean") ?? 0) < (numberAt(results, "latency.time_to_first_token.mean") ?? 0);
  const units = tool === "guidellm" && family === "e2e" && endsTooSoon ? "s" : (textAt(block, "units") ?? "");
  const factor = MILLISECONDS.get(units);
  if (!factor) throw new DamagedFile(`its ${name} is in "${clip(units, 30)}", which is not a unit of time`);
  return statisticsOf(family, block, factor);
}

function metricsOf(results: unknown, tool: string, ok: number): Metrics {
  const rate = (old: string, name: string): number | undefined =>
    numberAt(results, `throughput.${old}_per_sec`, `throughput.${name}_rate.mean`);
  const requests = rate("requests", "request");
  return Object.assign(
    knownMetrics({
      // Its own duration is that of the sending in 0.1, and of the whole harness in 0.2.
      duration: requests ? ok / requests : undefined,
      request_throughput: requests,
      output_throughput: rate("output_tokens", "output_token"),
      total_throughput: rate("total_tokens", "total_token"),
    }),
    statisticsOf("input_tokens", valueAt(results, "requests.input_length")),
    statisticsOf("output_tokens", valueAt(results, "requests.output_length")),
    ...Object.entries(familiesOf(tool)).map(([name, family]) => latencyOf(results, name, family, tool)),
  );
}

function countsOf(results: unknown, tool: string): Counts & { ok: number; cutOff: number } {
  const [total, failures, cutOff = 0] = ["total", "failures", "incomplete"].map((name) =>
    checkedCount(numberAt(results, `requests.${name}`), `requests.${name}`),
  );
  if (total === undefined) throw new DamagedFile("it has no count of requests");
  // For AIPerf the total is of successes, and the failures are a count of kinds of error.
  if (tool === "aiperf") return { ok: total, errored: failures === 0 ? 0 : null, cancelled: null, cutOff };
  const ok = total - (failures ?? 0) - cutOff;
  if (ok < 0) throw new DamagedFile(`it counts more requests that did not succeed than the ${total} in all`);
  return { ok, errored: failures ?? null, cancelled: failures === undefined ? null : 0, cutOff };
}

/** Users that were cut off had waited for as long as their answers do not account for. */
function timingOf(metrics: Metrics, ok: number, cutOff: number, concurrency: number | undefined): LoadTiming {
  const [elapsedSeconds, latency] = [metrics.duration, metrics["e2e.mean"]];
  if (!cutOff || !concurrency || !elapsedSeconds || !latency) return { cutOff };
  return { cutOff, elapsedSeconds, unansweredSeconds: elapsedSeconds - (ok * latency) / 1000 / concurrency };
}

function loadOf(report: unknown, results: unknown): Load {
  const tool = toolOf(report);
  const { cutOff, ...counts } = countsOf(results, tool);
  const metrics = metricsOf(results, tool, counts.ok);
  const start = wallClock(textAt(report, "run.time.start")) ?? (numberAt(results, "time.start") ?? 0) * 1000;
  const hasErrors = counts.errored === null && tool === "aiperf";
  const fields = loadFieldsOf(report);
  return {
    tool,
    source: "copy",
    fields: {
      ...(counts.ok > 0 ? { streaming: "ttft.mean" in metrics } : {}),
      ...fields,
      ...deploymentOf(valueAt(report, "scenario")),
      ...plausibleFields({ startedAt: isoTime(start) }),
    },
    ...(tool === "inference-perf" ? withTpotByTokens(metrics) : { metrics }),
    counts,
    timing: timingOf(metrics, counts.ok, cutOff, fields.concurrency),
    incomplete: hasErrors
      ? "Some requests failed, and the report does not say how many. Post AIPerf's summary"
      : undefined,
  };
}

function unhealthy(report: unknown): string | undefined {
  const failed = listAt(report, "results.component_health").find(
    (health) => numberAt(health, "total_restarts") || numberAt(health, "failed_replicas"),
  );
  const name = clip(textAt(failed, "component_label") ?? "a component", 100);
  return failed ? `llm-d reports that ${name} failed or restarted during the benchmark` : undefined;
}

function checkVersion(version: unknown): void {
  // The converter sorts its keys, so this one is the last.
  if (!version) throw new DamagedFile("it has no version, so it may be cut short");
  if (!/^0\.[12](?:\.\d+)?$/.test(String(version)))
    throw new DamagedFile(`its version is ${clip(String(version), 20)}, and only 0.1 and 0.2 are read`);
}

/** Keys that together mark a report of 0.2, and of 0.1. */
const OUTLINES = [
  ["results", "request_performance", "aggregate", "requests"],
  ["scenario", "metrics", "requests", "input_length", "units"],
];

function isReport(source: Source): boolean {
  if (!looksLikeYaml(source) && !/^\s*\{\s*"(?!\$defs|\$schema)/.test(source.head)) return false;
  const has = (key: string): boolean => new RegExp(`[\\s{,]"?${key}"?:`).test(` ${source.head}`);
  const isNamed = baseName(source.path).startsWith("benchmark_report") && has("(?:scenario|metrics|results)");
  return isNamed || OUTLINES.some((keys) => keys.every(has));
}

export const llmdReport: DocumentFormat = {
  name: "llm-d-report",
  usualName: /^benchmark_report(?:_v[\d.]+)?,_.*\.yaml$/,
  detect: isReport,
  async read(source) {
    const text = await source.text();
    const report = looksLikeJson(text) ? parseObject(text) : parseYamlMap(withoutTimeSeries(text));
    const results = valueAt(report, "results.request_performance.aggregate") ?? report.metrics;
    const isNamed = /^benchmark_report.*,_/.test(baseName(source.path));
    if (!valueAt(results, "requests") && !isNamed) return null;
    checkVersion(report.version);
    const isOfSessions = textAt(report, "scenario.load.metadata.file_type") === "session_lifecycle";
    const isPooled = /summary_lifecycle|adapter_.*_lifecycle|session_lifecycle/.test(baseName(source.path));
    // The harness `nop` sends nothing, and measures a server's start.
    if (!valueAt(results, "requests") || isOfSessions || isPooled || toolOf(report) === "nop") return {};
    const load = loadOf(report, results);
    const incomplete = unhealthy(report);
    // That is said of the run, whichever of its files the numbers come from.
    return {
      loads: [load],
      loadDetails: incomplete ? [{ tool: load.tool, of: folderOf(source.path), incomplete }] : [],
    };
  },
};
