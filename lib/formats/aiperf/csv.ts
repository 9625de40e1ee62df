import { sumBy, uniqBy } from "es-toolkit";
import type { Counts, Load } from "@/lib/domain/ingest/evidence";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { columnName, readCsv } from "@/lib/formats/text/csv";
import { cellReader, checkedCount } from "@/lib/formats/text/numbers";
import { isPresent } from "@/lib/util/collections";
import { splitFailures } from "./failures";
import { type MetricRow, metricsFromRows, rowFromLabel, scalarOf } from "./metric-names";
import { usageOfRows } from "./usage";

const HEADER = /^(?=[^\r\n]{0,300}\bMetric[" ]*(?:[,;\t|]|$))(?=[^\r\n]{0,300}\b(?:avg|Value)\b)[^\r\n]{0,400}/im;
const STAT = /^(?:avg|min|max|sum|std|p\d+|value)$/;

type Row = Map<string, string>;

/** Each section has its own header, and its own columns. */
function readSections(table: string[][]): Row[] {
  let header: string[] = [];
  return table.flatMap((cells) => {
    const names = cells.map(columnName);
    if (names.includes("metric")) header = names;
    if (names === header || header.length === 0) return [];
    if (cells.slice(header.length).some(Boolean))
      throw new DamagedFile(
        `the row "${cells[0]?.slice(0, 60)}" has more cells than its header; numbers with commas need quotes`,
      );
    return [new Map(header.map((name, column) => [name, cells[column] ?? ""]))];
  });
}

/** The tools write two decimals and end the last line. A last value with neither was cut in the middle. */
function checkNotCut(text: string, cells: string[]): void {
  const whole = (cell: string): boolean => /\.\d\d$/.test(cell);
  const numbers = cells.filter(Boolean);
  const cut =
    !/[\r\n]\s*$/.test(text.slice(-10)) &&
    numbers.slice(0, -1).every(whole) &&
    !/\.\d\d"?[,;\t]*$/.test(text.slice(-40));
  if (cut && !/p99[^\n]*$/.test(text.slice(-200))) throw new DamagedFile("it is cut short in its last row");
}

function readCounts(rows: MetricRow[], genaiPerf: boolean): Counts | null {
  const ok = checkedCount(scalarOf(rows, "request_count"), "Request Count");
  const failed = checkedCount(scalarOf(rows, "error_request_count"), "Error Request Count");
  const hasLatency = scalarOf(rows, "request_latency") !== undefined;
  if (hasLatency && scalarOf(rows, "request_throughput") === undefined)
    throw new DamagedFile("it has latencies but no Request Throughput row, so it is cut short");
  if (genaiPerf) return ok === undefined ? null : { ok, cancelled: null, errored: null };
  if (ok === undefined && (hasLatency || failed === undefined))
    throw new DamagedFile("it has no Request Count row, so it is cut short");
  if (failed === undefined && scalarOf(rows, "error_input_sequence_length") !== undefined)
    throw new DamagedFile("it has the lengths of failed requests but no Error Request Count row");
  return { ok: ok ?? 0, ...splitFailures(failed ?? 0, [], undefined).counts };
}

export const aiperfCsv: DocumentFormat = {
  name: "aiperf-csv",
  usualName: /^profile_export_(?:aiperf|genai_perf)\.csv$/,
  detect: ({ head }) =>
    HEADER.test(head.slice(0, 4096)) &&
    /(?:^|[,;\t|])[ "]{0,10}(?:request[ _](?:latency|throughput)|error[ _]request[ _]count)/im.test(head),
  async read(source) {
    const text = await source.text();
    const { rows: table, commaDelimited } = readCsv(text, HEADER);
    const sections = readSections(table);
    const statCells = (row: Row): [string, string][] => [...row].filter(([name]) => STAT.test(name));
    const cells = sections.flatMap((row) => statCells(row).map(([, cell]) => cell));
    checkNotCut(text, cells);
    const number = cellReader(cells, commaDelimited);
    const toMetric = (row: Row): MetricRow => {
      const stats = statCells(row).flatMap(([name, cell]): [string, number][] => {
        const value = number(cell);
        return value === undefined ? [] : [[name === "value" ? "avg" : name, value]];
      });
      return rowFromLabel(row.get("metric") ?? "", new Map(stats));
    };
    const isGpuRow = (row: Row): boolean => row.has("gpu_name") || row.has("gpu");
    const rows = sections.filter((row) => !isGpuRow(row)).map(toMetric);
    const genaiPerf = rows.some(({ unit }) => unit === "per sec" || unit === "count");
    const powerRows = sections.filter((row) => isGpuRow(row) && /power usage/i.test(row.get("metric") ?? ""));
    const watts = uniqBy(powerRows, (row) => row.get("gpu_uuid") ?? row)
      .map((row) => number(row.get("avg")))
      .filter(isPresent);
    const metrics = metricsFromRows(rows);
    const load: Load = {
      tool: "aiperf",
      source: "csv",
      fields: plausibleFields({
        hardware: sections.find(isGpuRow)?.get("gpu_name"),
        streaming: "e2e.mean" in metrics ? "ttft.mean" in metrics : undefined,
      }),
      metrics,
      usage: usageOfRows(rows),
      counts: readCounts(rows, genaiPerf),
      power: watts.length > 0 ? { watts: sumBy(watts, (each) => each), gpus: watts.length } : undefined,
    };
    return { loads: [load] };
  },
};
