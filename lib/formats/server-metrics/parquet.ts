/** `server_metrics_export.parquet`: a row for each scrape of a series, or of a bucket. It is read a group of rows at a time. */
import { gunzipSync } from "node:zlib";
import { type AsyncBuffer, type FileMetaData, parquetMetadataAsync, parquetRead } from "hyparquet";
import { describeLimit, limitOf } from "@/lib/domain/api/limits";
import type { Evidence } from "@/lib/domain/ingest/evidence";
import type { Recording } from "@/lib/domain/server-metrics/recording";
import { endpointName } from "@/lib/domain/server-metrics/series";
import { DamagedFile, type Source } from "@/lib/formats/format";
import { asText } from "@/lib/formats/text/json";
import { formatCount } from "@/lib/util/display";
import { messageOf } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";
import { checkBucketCount, labelsOf, Recordings, typeOf, upperBound } from "./reading";

const NEEDED = ["endpoint_url", "metric_name", "timestamp_ns"];
const NOT_LABELS = [
  ...NEEDED,
  "metric_type",
  "unit",
  "description",
  "value",
  "sum",
  "count",
  "bucket_le",
  "bucket_count",
];
/** AIPerf writes groups of 10,000 rows, and pandas of a million. */
const MOST_CELLS_IN_GROUP = 40e6;

export const isParquet = ({ head }: Source): boolean => head.startsWith("PAR1");

/** A stored file can only be read onward, so going back starts it again. Only the footer is read out of turn. */
function onward(source: Source): AsyncBuffer & { close(): Promise<unknown> } {
  async function* start(): AsyncGenerator<Buffer, void> {
    yield* source.raw();
  }
  let chunks = start();
  let chunk: Buffer = Buffer.alloc(0);
  let offset = 0;
  return {
    byteLength: source.bytes,
    close: () => chunks.return(),
    async slice(from, to = source.bytes) {
      if (!(from >= 0 && from <= to && to <= source.bytes)) throw new DamagedFile("it is cut short");
      if (to - from > limitOf("documentBytes"))
        throw new DamagedFile(`a part of it is past ${describeLimit("documentBytes")}`);
      if (from < offset) {
        await chunks.return();
        [chunks, chunk, offset] = [start(), Buffer.alloc(0), 0];
      }
      const bytes = new Uint8Array(to - from);
      for (;;) {
        if (offset + chunk.length > from) chunk.copy(bytes, Math.max(0, offset - from), Math.max(0, from - offset));
        const next = offset + chunk.length < to ? await chunks.next() : null;
        if (!next || next.done) return bytes.buffer;
        [offset, chunk] = [offset + chunk.length, next.value];
      }
    },
  };
}

type Columns = Map<string, unknown[]>;

async function* rowGroups(file: AsyncBuffer, metadata: FileMetaData): AsyncGenerator<Columns> {
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rows = Number(group.num_rows);
    if (rows * group.columns.length > MOST_CELLS_IN_GROUP || group.total_byte_size > limitOf("documentBytes"))
      throw new DamagedFile(`its groups of ${formatCount(rows)} rows are too large to read`);
    const ranges = group.columns.map(({ meta_data: column }) => {
      const from = Number(column?.dictionary_page_offset || column?.data_page_offset);
      return { from, to: from + Number(column?.total_compressed_size) };
    });
    const from = Math.min(...ranges.map((range) => range.from));
    const bytes = rows > 0 ? await file.slice(from, Math.max(...ranges.map(({ to }) => to))) : new ArrayBuffer(0);
    const columns: Columns = new Map();
    await parquetRead({
      file: {
        byteLength: file.byteLength,
        slice: (start, end = file.byteLength) => bytes.slice(start - from, end - from),
      },
      metadata,
      rowStart,
      rowEnd: rowStart + rows,
      compressors: { GZIP: (input, length) => gunzipSync(input, { maxOutputLength: length }) },
      onChunk({ columnName, columnData }) {
        columns.set(
          columnName,
          (columns.get(columnName) ?? []).concat(Array.isArray(columnData) ? columnData : [...columnData]),
        );
      },
    });
    rowStart += rows;
    yield columns;
  }
}

/** A histogram's buckets at one time are consecutive rows, which may lie in two groups. */
class Rows {
  readonly recordings = new Recordings("sample");
  private open: { recording: Recording; time: number; values: number[]; bounds: number[] } | undefined;

  constructor(private readonly labels: string[]) {}

  private recordingAt(columns: Columns, row: number): Recording {
    const cell = (column: string): unknown => columns.get(column)?.[row];
    const labels = labelsOf(Object.fromEntries(this.labels.map((label) => [label, cell(label)])));
    const [name, endpoint] = [asText(cell("metric_name")) ?? "", endpointName(asText(cell("endpoint_url")) ?? "")];
    return this.recordings.of(`${endpoint} ${name} ${JSON.stringify(labels)}`, () => ({
      name,
      endpoint,
      labels,
      type: typeOf(cell("metric_type"), { name, labels }),
      help: asText(cell("description")),
    }));
  }

  add(columns: Columns): void {
    const column = (name: string): unknown[] => columns.get(name) ?? [];
    const naming = ["endpoint_url", "metric_name", ...this.labels].map(column);
    const [times = [], value = [], sum = [], count = [], bound = [], upTo = []] = [
      "timestamp_ns",
      "value",
      "sum",
      "count",
      "bucket_le",
      "bucket_count",
    ].map(column);
    const number = (cell: unknown): number => Number(cell ?? Number.NaN);
    let recording: Recording | undefined;
    for (let row = 0; row < times.length; row++) {
      if (!recording || naming.some((cells) => cells[row] !== cells[row - 1]))
        recording = this.recordingAt(columns, row);
      const time = number(times[row]) / 1e6;
      const isHistogram = recording.id.type === "histogram";
      if (this.open?.recording !== recording || this.open.time !== time) {
        this.close();
        const values = isHistogram ? [number(sum[row]), number(count[row])] : [number(value[row])];
        this.open = { recording, time, values, bounds: [] };
      }
      if (!isHistogram || !recording.isKnown) continue;
      checkBucketCount(this.open.bounds.push(upperBound(bound[row])));
      this.open.values.push(number(upTo[row]));
    }
  }

  close(): void {
    if (!this.open) return;
    const { recording, time, values, bounds } = this.open;
    recording.bounds = bounds;
    // Counters are increases since the load began.
    if (Number.isFinite(time)) recording.add(time, values, time);
    this.open = undefined;
  }
}

/** Null for some other table. */
export async function readServerParquet(source: Source): Promise<Evidence | null> {
  const file = onward(source);
  let isExport = /server_metrics[^/]*$/.test(source.path);
  try {
    const metadata = await parquetMetadataAsync(file);
    const names = metadata.schema.slice(1).map(({ name }) => name);
    isExport = NEEDED.every((name) => names.includes(name));
    if (!isExport) return null;
    const rows = new Rows(names.filter((name) => !NOT_LABELS.includes(name) && !name.startsWith("__")));
    for await (const columns of rowGroups(file, metadata)) rows.add(columns);
    rows.close();
    return { server: { form: "parquet", series: rows.recordings.toSeries(), trimmed: true } };
  } catch (error) {
    if (!isExport) return null;
    throw error instanceof DamagedFile
      ? error
      : new DamagedFile(`its Parquet is not valid: ${clip(messageOf(error), 160)}`);
  } finally {
    await file.close();
  }
}
