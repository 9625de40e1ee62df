/** `profile_export_aiperf_timeslices.*`: the summary's metrics for each slice of the load. */
import type { Evidence, Timeslice } from "@/lib/domain/ingest/evidence";
import { DamagedFile, type Source } from "@/lib/formats/format";
import { sideFile } from "@/lib/formats/side-file";
import { asNumber, numberAt, textAt, valueAt } from "@/lib/formats/text/json";
import { readLargeJson } from "@/lib/formats/text/large-json";
import { forEachLine } from "@/lib/formats/text/source";
import { formatCount } from "@/lib/util/display";
import { rowFromLabel, toMilliseconds } from "./metric-names";

const CSV_HEADER = /^"?Timeslice"?([,;\t])/m;
/** Over eleven days at a slice a second. */
const MOST_SLICES = 1e6;

/** `slice` is as in the JSON. Until 0.12 it had only a number, and its times are then in slices. */
function add(slices: Timeslice[], slice: unknown): void {
  const [start, end, index = slices.length] = ["start_ns", "end_ns", "timeslice_index"].map((key) =>
    numberAt(slice, key),
  );
  const latency = (key: string, family: string, stat: string): number | undefined => {
    const value = numberAt(slice, `${key}.${stat}`);
    return value && value * toMilliseconds(family, textAt(slice, `${key}.unit`));
  };
  const count = slices.push({
    ...(start && end ? { from: start / 1e6, to: end / 1e6 } : { from: index, to: index + 1 }),
    ok: numberAt(slice, "request_count.avg"),
    failed: numberAt(slice, "error_request_count.avg"),
    inFlight: numberAt(slice, "effective_concurrency.avg"),
    outputThroughput: numberAt(slice, "effective_decode_throughput.avg", "output_token_throughput.avg"),
    e2eP50: latency("request_latency", "e2e", "p50"),
    e2eP99: latency("request_latency", "e2e", "p99"),
    ttftP50: latency("time_to_first_token", "ttft", "p50"),
    ttftP99: latency("time_to_first_token", "ttft", "p99"),
  });
  if (count > MOST_SLICES) throw new DamagedFile(`it has over ${formatCount(MOST_SLICES)} slices`);
}

/** Slices with no times can be placed only if their length is known. */
function evidenceOf(slices: Timeslice[], seconds?: number): Evidence {
  if ((slices[0]?.from ?? 0) > 1e11) return { slices };
  const step = (seconds ?? 0) * 1000;
  return step > 0
    ? { slices: slices.map((slice) => ({ ...slice, from: slice.from * step, to: slice.to * step })) }
    : {};
}

async function readJson(source: Source): Promise<Evidence> {
  const slices: Timeslice[] = [];
  const rest = await readLargeJson(
    source,
    /^timeslices$/,
    (slice) => add(slices, slice),
    () => true,
  );
  return evidenceOf(
    slices,
    numberAt(valueAt(rest, "input_config"), "output.slice_duration", "artifacts.slice_duration"),
  );
}

/** A row for each statistic of each metric of each slice. No cell that is needed has a delimiter in it. */
async function readCsv(source: Source, delimiter: string): Promise<Evidence> {
  const slices: Timeslice[] = [];
  let header: string[] = [];
  let open: { number: string; times: object; metrics: Map<string, Record<string, unknown>> } | undefined;
  const close = (): void => open && add(slices, { ...Object.fromEntries(open.metrics), ...open.times });
  await forEachLine(source, (line) => {
    const cells = line.split(delimiter).map((cell) => cell.replaceAll('"', "").trim());
    if (cells[0] === "Timeslice") header = cells;
    const cell = (column: string): string => cells[header.indexOf(column)] ?? "";
    if (cells === header || cells.length !== header.length) return;
    if (open?.number !== cell("Timeslice")) {
      close();
      const times = { start_ns: cell("Start_NS"), end_ns: cell("End_NS"), timeslice_index: cell("Timeslice") };
      open = { number: cell("Timeslice"), times, metrics: new Map() };
    }
    if (!/^(?:avg|p50|p99)$/.test(cell("Stat"))) return;
    const { key } = rowFromLabel(cell("Metric"), new Map());
    const value = asNumber(cell("Value").replace(",", "."));
    open.metrics.set(key, { ...open.metrics.get(key), unit: cell("Unit"), [cell("Stat")]: value });
  });
  close();
  return evidenceOf(slices);
}

export const aiperfTimeslices = sideFile(
  "aiperf-timeslices",
  ({ head }) => /^\s*\{\s*"timeslices"\s*:/.test(head) || CSV_HEADER.test(head.slice(0, 4096)),
  (source) => {
    const delimiter = CSV_HEADER.exec(source.head.slice(0, 4096))?.[1];
    return delimiter ? readCsv(source, delimiter) : readJson(source);
  },
);
