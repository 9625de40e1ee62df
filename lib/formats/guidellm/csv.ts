/** GuideLLM's CSV has a row for each benchmark. Each row is put back into the report's layout, and read as that. */
import type { Load } from "@/lib/domain/ingest/evidence";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { readCsv } from "@/lib/formats/text/csv";
import { listAt, numberAt, parseLine, valueAt } from "@/lib/formats/text/json";
import { cellReader } from "@/lib/formats/text/numbers";
import { startOf } from "@/lib/formats/text/time";
import { isRecord } from "@/lib/util/text";
import { loadOfBenchmark } from "./benchmark";

/** A row's cells by their column's name, in lower case. The three header rows of 0.4 are joined with spaces. */
interface Row {
  text(column: string): string | undefined;
  number(column: string): number | undefined;
}

const HEADER = /^[" ]*(?:Type\W{1,4}Run[ _]Id\W{1,4}Id\W{1,4}Name|Run[ _]Info\W{1,4}Run[ _]Info)\b/im;
const LISTED = ["min", "p001", "p01", "p05", "p10", "p25", "p75", "p90", "p95", "p99", "max"];
const LISTED_HEADER = "[min, 0.1, 1, 5, 10, 25, 75, 90, 95, 99, max]";
const STATUSES = ["successful", "errored", "incomplete"];

/** The columns of each metric from 0.4, with `#` for the status. Before that they are named as the metric is. */
const COLUMNS = {
  request_latency: "request latency # sec",
  time_to_first_token_ms: "time to first token # ms",
  inter_token_latency_ms: "inter token latency # ms",
  prompt_token_count: "token metrics # input tokens",
  output_token_count: "token metrics # output tokens",
  requests_per_second: "server throughput # requests/sec",
  request_concurrency: "server throughput # concurrency",
  output_tokens_per_second: "token throughput # output tokens/sec",
  tokens_per_second: "token throughput # total tokens/sec",
};

const json = (cell: string | undefined): unknown => parseLine(cell ?? "");
const byStatus = (read: (status: string) => unknown): unknown =>
  Object.fromEntries(STATUSES.map((status) => [status, read(status)]));

function distributionIn(row: Row, column: string): unknown {
  const listed = json(row.text(`${column} percentiles`) ?? row.text(`${column} ${LISTED_HEADER}`));
  // The list comes last, so the other cells are whole if it is.
  if (!Array.isArray(listed)) return {};
  return {
    ...Object.fromEntries(LISTED.map((name, at) => [name, valueAt(listed, String(at))])),
    mean: row.number(`${column} mean`),
    median: row.number(`${column} median`),
    std_dev: row.number(`${column} std dev`),
  };
}

function metricsIn(row: Row, columnOf: (metric: string, template: string) => string): object {
  return Object.fromEntries(
    Object.entries(COLUMNS).map(([metric, template]) => [
      metric,
      byStatus((status) => distributionIn(row, columnOf(metric, template).replace("#", status))),
    ]),
  );
}

function oldLoad(row: Row): Load {
  if (!["args", "extras"].every((column) => isRecord(json(row.text(column)))))
    throw new DamagedFile("a row of it is cut short, or is not a benchmark");
  const benchmark = {
    args: json(row.text("args")),
    worker: json(row.text("worker")),
    request_loader: json(row.text("request loader")),
    duration: row.number("duration"),
    request_totals: byStatus((status) => row.number(`${status} requests`)),
    metrics: metricsIn(row, (metric) => `# ${metric.replaceAll("_", " ")}`),
  };
  return { ...loadOfBenchmark(benchmark, {}, { ended: [] }), ...startOf(row.text("start time")) };
}

/** In 0.8 the name has the setting, as in `concurrent@8`. Up to 0.6, the profile lists its strategies. */
function strategyIn(row: Row, profile: unknown): unknown {
  const [type_, setting] = (row.text("benchmark strategy") ?? "").split("@");
  const at = row.number("run info run index") ?? 0;
  const rate = numberAt(profile, `rate.${at}`) ?? setting;
  return listAt(profile, "completed_strategies")[at] ?? { type_, rate, streams: setting, max_concurrency: setting };
}

const MISALIGNED =
  "Its row of GuideLLM's CSV does not line up with the header, so most of its numbers were not read. Post the JSON report";

function newLoad(row: Row, fits: boolean): Load {
  const profile = json(row.text("run info profile"));
  const ends = json(row.text("scheduler state end processing constraints"));
  // Up to 0.6 the header is the first row's, and a row with other kinds of requests has other columns.
  const linesUp = fits && isRecord(ends);
  const settings = linesUp ? json(row.text("runtime info arguments")) : undefined;
  const benchmark = {
    config: {
      profile,
      strategy: strategyIn(row, profile),
      backend: json(row.text("run info backend")),
      requests: json(row.text("run info requests")),
      constraints: json(row.text("benchmark constraints")),
      warmup: { value: row.number("timings warmup sec") },
      cooldown: { value: row.number("timings cooldown sec") },
    },
    scheduler_state: { end_processing_constraints: linesUp ? ends : {} },
    duration: row.number("timings duration sec"),
    request_totals: byStatus((status) => row.number(`request counts ${status}`)),
    metrics: metricsIn(row, (metric, template) => (linesUp || metric === "request_latency" ? template : "")),
  };
  const report = { config: settings, args: settings, metadata: linesUp && json(row.text("runtime info metadata")) };
  const load = {
    ...loadOfBenchmark(benchmark, report, { ended: [] }),
    ...startOf(row.text("timings measure start time")),
  };
  return linesUp ? load : { ...load, fields: { ...load.fields, streaming: true }, incomplete: MISALIGNED };
}

export const guidellmCsv: DocumentFormat = {
  name: "guidellm-csv",
  detect: ({ head }) => HEADER.test(head.slice(0, 4096)),
  async read(source) {
    const { rows, commaDelimited } = readCsv(await source.text(), HEADER);
    const table = rows.slice(rows.findIndex((cells) => HEADER.test(cells.join(","))));
    const isOld = /^type$/i.test(table[0]?.[0] ?? "");
    const headers = table.splice(0, isOld ? 1 : 3);
    const names = (headers[0] ?? []).map((_name, at) =>
      headers
        .map((cells) => cells[at] ?? "")
        .join(" ")
        .replace(/[\s_]+/g, " ")
        .trim()
        .toLowerCase(),
    );
    if (table.length === 0) throw new DamagedFile("it has no rows");
    const places = new Map(names.map((name, at) => [name, at]));
    const numberIn = cellReader(table.flat(), commaDelimited);
    const loads = table.map((cells) => {
      const text: Row["text"] = (column) => cells[places.get(column) ?? -1];
      const row: Row = { text, number: (column) => numberIn(text(column)) };
      return isOld ? oldLoad(row) : newLoad(row, cells.length === names.length);
    });
    return { loads: loads.map((load) => ({ ...load, source: "copy" })) };
  },
};
