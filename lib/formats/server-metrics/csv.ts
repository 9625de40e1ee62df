/** `server_metrics_export.csv`: comments, then a table for each type of metric, and one for info metrics. */
import type { Evidence } from "@/lib/domain/ingest/evidence";
import { endpointName, type Series } from "@/lib/domain/server-metrics/series";
import { DamagedFile, type Source } from "@/lib/formats/format";
import { readCsv } from "@/lib/formats/text/csv";
import { cellReader } from "@/lib/formats/text/numbers";
import { groupBy } from "@/lib/util/collections";
import { formatBytes } from "@/lib/util/display";
import { AIPERF_STAT, checkSeriesCount, labelsOf, totalsOf, typeOf } from "./reading";

const HEADER = /^"?Endpoint"?[,;\t]"?Type"?[,;\t]"?Metric\b.*/m;
const OTHER_STAT = /^(?:total|count|sum|(?:count_|sum_)?rate(?:_(?:avg|min|max|std))?)$/;
const FIXED = ["Endpoint", "Type", "Metric", "Unit", "Description"];
/** It has a row for each series however long the run, so this is far past the most series. */
const MOST_BYTES = 32e6;

export const isServerCsv = ({ head }: Source): boolean =>
  /^(?:sep=.\s+)?"?# AIPerf Server Metrics/.test(head) || HEADER.exec(head.slice(0, 400))?.index === 0;

const isStat = (column: string): boolean => AIPERF_STAT.test(column) || OTHER_STAT.test(column);

type Row = Map<string, string>;

function infoSeries(rows: Row[]): Series[] {
  return [...groupBy(rows, (row) => `${row.get("Endpoint")} ${row.get("Metric")}`).values()].map((own) => ({
    name: own[0]?.get("Metric") ?? "",
    type: "gauge",
    endpoint: endpointName(own[0]?.get("Endpoint") ?? ""),
    labels: labelsOf(Object.fromEntries(own.map((row) => [row.get("Key"), row.get("Value")]))),
    help: own[0]?.get("Description"),
    totals: {},
  }));
}

export async function readServerCsv(source: Source): Promise<Evidence> {
  if (source.bytes > MOST_BYTES) throw new DamagedFile(`it is over ${formatBytes(MOST_BYTES)}`);
  const text = await source.text();
  const { rows: table, commaDelimited } = readCsv(text.replace(/^"?#.*/gm, ""), HEADER);
  let header: string[] = [];
  const rows = table.flatMap((cells): Row[] => {
    if (cells[0] === "Endpoint") header = cells;
    else if (cells.length < header.indexOf("Description")) throw new DamagedFile("a row of it is cut short");
    return cells === header ? [] : [new Map(header.map((column, at) => [column, cells[at] ?? ""]))];
  });
  const measured = rows.filter((row) => row.has("Type"));
  if (measured.length === 0) throw new DamagedFile("it has no metrics");
  checkSeriesCount(measured.length);
  const statCells = (row: Row): [string, string][] => [...row].filter(([column]) => isStat(column));
  const number = cellReader(
    measured.flatMap((row) => statCells(row).map(([, cell]) => cell)),
    commaDelimited,
  );
  const series = measured.map((row): Series => {
    const name = row.get("Metric") ?? "";
    const labels = labelsOf(
      Object.fromEntries([...row].filter(([column]) => !isStat(column) && !FIXED.includes(column))),
    );
    const type = typeOf(row.get("Type"), { name, labels });
    const stats = statCells(row).map(([column, cell]): [string, number | undefined] => [column, number(cell)]);
    const endpoint = endpointName(row.get("Endpoint") ?? "");
    return { name, type, labels, endpoint, help: row.get("Description"), totals: totalsOf(type, stats) };
  });
  const info = infoSeries(rows.filter((row) => row.has("Key") && !row.has("Type")));
  return { server: { form: "csv", series: [...series, ...info], trimmed: true } };
}
