import { sumBy, uniqBy } from "es-toolkit";
import type { Evidence, Load, LoadDetails, Power, Telemetry } from "@/lib/domain/ingest/evidence";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import {
  asNumber,
  asText,
  entriesAt,
  hasKeys,
  listAt,
  looksLikeJson,
  numberAt,
  parseObject,
  textAt,
  valueAt,
} from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { startOf, wallClock } from "@/lib/formats/text/time";
import { isPresent } from "@/lib/util/collections";
import { folderOf, joinPath } from "@/lib/util/paths";
import { clip, isRecord } from "@/lib/util/text";
import { phaseNames, readAiperfConfig, readGenaiPerfConfig } from "./config";
import { errorGroup, splitFailures } from "./failures";
import { type MetricRow, metricsFromRows, POWER_KEYS, scalarOf } from "./metric-names";
import { summarisedTelemetry } from "./telemetry";
import { usageOfRows } from "./usage";

type Summary = Record<string, unknown>;

function metricRows(summary: Summary): MetricRow[] {
  const rows: MetricRow[] = [];
  for (const [key, metric] of Object.entries(isRecord(summary.records) ? summary.records : summary)) {
    if (!isRecord(metric) || !("unit" in metric)) continue;
    const stats = new Map<string, number>();
    for (const stat of Object.keys(metric)) {
      const number = asNumber(metric[stat]);
      if (number !== undefined) stats.set(stat, number);
    }
    rows.push({ key, unit: asText(metric.unit), stats });
  }
  return rows;
}

function gpuSummary(summary: Summary): { name: string | undefined; power: Power | undefined; telemetry?: Telemetry } {
  const listed = entriesAt(summary, "telemetry_data.endpoints").flatMap(([, endpoint]) =>
    entriesAt(endpoint, "gpus").map(([, gpu]) => gpu),
  );
  // One GPU can be listed under two endpoints.
  const gpus = uniqBy(listed, (gpu) => textAt(gpu, "gpu_uuid") ?? gpu);
  const watts = gpus.map((gpu) => numberAt(gpu, ...POWER_KEYS.map((key) => `metrics.${key}.avg`))).filter(isPresent);
  return {
    name: textAt(gpus[0], "gpu_name"),
    power: watts.length > 0 ? { watts: sumBy(watts, (each) => each), gpus: watts.length } : undefined,
    telemetry: watts.length > 0 ? summarisedTelemetry(gpus) : undefined,
  };
}

/** Its own verdict. A watchdog that gives up on the records leaves `was_cancelled` false. */
function ownVerdict(summary: Summary): string | undefined {
  if (summary.is_complete === false && summary.was_cancelled !== true)
    return `AIPerf calls its own run incomplete: ${clip(textAt(summary, "incomplete_reason") ?? "it gives no reason", 300)}`;
  const holder = [summary.metadata, summary].find((each) => valueAt(each, "submission_valid") === false);
  const reasons = listAt(holder, "submission_invalid_reasons").join(", ") || "it gives no reason";
  return holder ? `AIPerf calls its own run invalid: ${clip(reasons, 300)}` : undefined;
}

/** What a summary over several phases knows of each: its settings, and how the whole run ended. */
function detailsOfPhases(summary: Summary, path: string, { pools = [], incomplete, aborted }: Load): LoadDetails[] {
  return pools.map((phase) => ({
    tool: "aiperf",
    of: joinPath(folderOf(path), `phases/${phase}`),
    fields: readAiperfConfig(summary.input_config, undefined, phase).fields,
    incomplete,
    aborted,
  }));
}

function readSummary(summary: Summary, rows: MetricRow[], path: string): Evidence {
  const metrics = metricsFromRows(rows);
  // A phase's own summary has the config of the whole run, so only its folder tells which it is of.
  const { measured, warmups } = phaseNames(summary.input_config);
  const folder = /(?:^|\/)phases\/([^/]+)\/[^/]+$/.exec(path)?.[1] ?? "";
  if (warmups.includes(folder)) return {};
  const phase = measured.length > 1 && measured.includes(folder) ? folder : undefined;
  const config = isRecord(summary.input_config)
    ? readAiperfConfig(summary.input_config, textAt(summary, "schema_version"), phase)
    : null;
  const succeeded = checkedCount(scalarOf(rows, "request_count"), "request_count");
  // No request_count means no successes, which cannot be so beside a latency.
  if (succeeded === undefined && metrics["e2e.mean"] !== undefined)
    throw new DamagedFile("it has latencies but no request_count");
  const groups = listAt(summary, "error_summary").map((entry) => {
    const count = checkedCount(numberAt(entry, "count"), "error_summary count") ?? 0;
    return errorGroup(
      numberAt(entry, "error_details.code"),
      textAt(entry, "error_details.type"),
      textAt(entry, "error_details.message"),
      count,
    );
  });
  const failed = Math.max(
    checkedCount(scalarOf(rows, "error_request_count"), "error_request_count") ?? 0,
    sumBy(groups, ({ count }) => count),
  );
  const ok = succeeded ?? 0;

  // A warm-up's own summary has the run's id and config. Only its size and the lack of a warm-up inside it tell.
  const warmup = config?.warmupRequests === ok + failed && config.fields.plannedRequests !== ok + failed;
  if (
    warmup &&
    !summary.warmup_metrics &&
    listAt(summary, "input_config.phases").some((phase) => textAt(phase, "kind"))
  )
    return {};

  const { counts, errors } = splitFailures(failed, groups, config?.cancels);
  const gpu = gpuSummary(summary);
  const version = textAt(summary, "aiperf_version");
  const [start, end] = [startOf(summary.start_time), wallClock(textAt(summary, "end_time"))];
  const elapsed = start.localStart !== undefined && end !== undefined && end > start.localStart;
  const load: Load = {
    tool: "aiperf",
    source: "summary",
    fields: {
      ...config?.fields,
      ...(ok + failed < (config?.fewestRequests ?? 0) ? { plannedRequests: config?.fewestRequests } : {}),
      ...plausibleFields({ hardware: gpu.name, env: version ? { aiperf: version } : undefined }),
    },
    metrics,
    counts: { ok, ...counts },
    errors,
    cancels: config?.cancels,
    aborted: summary.was_cancelled === true,
    incomplete: ownVerdict(summary),
    timing: { ...config?.timing, elapsedSeconds: elapsed ? (end - (start.localStart ?? 0)) / 1000 : undefined },
    ...start,
    power: gpu.power,
    usage: usageOfRows(rows),
    phase,
    pools: measured.length > 1 && !phase ? measured : undefined,
  };
  return {
    loads: [load],
    telemetry: gpu.telemetry,
    ...(load.pools && { loadDetails: detailsOfPhases(summary, path, load) }),
  };
}

const METRIC_OBJECT =
  /"(?:request_throughput|request_latency|request_count|error_request_count|output_token_throughput)"\s*:\s*\{/;
const AIPERF_ONLY =
  /"(?:aiperf_version|was_cancelled|error_summary|error_request_count|loadgen|benchmark_duration|records)"\s*:/;

export const aiperfSummary: DocumentFormat = {
  name: "aiperf-summary",
  usualName: /^profile_export_aiperf\.json$/,
  detect: ({ head }) =>
    looksLikeJson(head) &&
    (METRIC_OBJECT.test(head) || hasKeys(head, "input_config", "error_summary")) &&
    AIPERF_ONLY.test(head),
  async read(source) {
    const summary = parseObject(await source.text());
    const rows = metricRows(summary);
    return rows.length > 0 || Array.isArray(summary.error_summary) ? readSummary(summary, rows, source.path) : null;
  },
};

export const genaiPerfSummary: DocumentFormat = {
  name: "genai-perf-summary",
  usualName: /_genai_perf\.json$/,
  detect: ({ head }) => looksLikeJson(head) && METRIC_OBJECT.test(head),
  async read(source) {
    const summary = parseObject(await source.text());
    const rows = metricRows(summary);
    if (rows.length === 0) return null;
    // GenAI-Perf reports no errors, and old versions no count at all.
    const ok = checkedCount(scalarOf(rows, "request_count"), "request_count");
    const counts = ok === undefined ? null : { ok, cancelled: null, errored: null };
    const { plannedRequests, ...fields } = readGenaiPerfConfig(valueAt(summary, "input_config"));
    return {
      loads: [
        {
          tool: "aiperf",
          source: "summary",
          fields: counts && plannedRequests ? { ...fields, plannedRequests } : fields,
          metrics: metricsFromRows(rows),
          counts,
        },
      ],
    };
  },
};
