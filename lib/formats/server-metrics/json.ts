/** `server_metrics_export.json`, and a phase's `server_metrics.json`. Timeslices make it hundreds of megabytes. */
import type { Evidence } from "@/lib/domain/ingest/evidence";
import { type CounterPoint, endpointName, type GaugePoint, type Series } from "@/lib/domain/server-metrics/series";
import { mergeIncreases, mergeLevels, Track } from "@/lib/domain/server-metrics/track";
import { knownTypeOf } from "@/lib/domain/server-metrics/vocabulary";
import type { Source } from "@/lib/formats/format";
import { asNumber, entriesAt, hasKeys, listAt, textAt, valueAt } from "@/lib/formats/text/json";
import { readLargeJson } from "@/lib/formats/text/large-json";
import { isRecord } from "@/lib/util/text";
import { bucketsOf, checkSeriesCount, labelsOf, totalsOf, typeOf } from "./reading";

const SLICES = /^(?:metrics|data\.endpoint_summaries\..*\.metrics)\.([^.]+)\.series\.\d+\.timeslices$/;
const MOST_POINTS = 512;

export function isServerJson({ head, path }: Source): boolean {
  const start = head.slice(0, 4096);
  return (
    (hasKeys(start, "summary", "endpoints_configured") && !hasKeys(start, "telemetry_data|request_latency")) ||
    hasKeys(start, "data", "endpoint_summaries") ||
    (path.endsWith("server_metrics_export.json") && hasKeys(start, "metrics"))
  );
}

class Slices {
  readonly levels = new Track<GaugePoint>(MOST_POINTS, mergeLevels);
  readonly increases = new Track<CounterPoint>(MOST_POINTS, mergeIncreases);

  add(slice: unknown): void {
    if (!isRecord(slice)) return;
    const [from = 0, to = 0] = [slice.start_ns, slice.end_ns].map((time) => (asNumber(time) ?? 0) / 1e6);
    const [total, count, mean] = [slice.total ?? slice.sum, slice.count, slice.avg].map(asNumber);
    if (!(to > from)) return;
    if (total !== undefined) this.increases.add(count === undefined ? [from, to, total] : [from, to, total, count]);
    else if (mean !== undefined) {
      const [min = mean, max = mean] = [slice.min, slice.max].map(asNumber);
      this.levels.add([from, to, to - from, mean * (to - from), min, max, mean]);
    }
  }
}

/** A label is not known until its series has been read, so every stage of SGLang's one histogram is kept. */
const isDrawn = (name: string): boolean => knownTypeOf({ name, labels: { stage: "prefill_forward" } }) !== undefined;

function seriesIn(holder: unknown, path: string, slices: Map<string, Slices>): Series[] {
  return entriesAt(holder, "metrics").flatMap(([name, metric]) =>
    listAt(metric, "series").map((series, at): Series => {
      const labels = labelsOf(valueAt(series, "labels"));
      const type = typeOf(textAt(metric, "type"), { name, labels });
      const stats = entriesAt(series, "stats").map(([stat, value]): [string, number | undefined] => [
        stat,
        asNumber(value),
      ]);
      const sliced = slices.get(`${path}metrics.${name}.series.${at}.timeslices`);
      return {
        name,
        type,
        labels,
        endpoint: endpointName(textAt(series, "endpoint_url", "endpoint") ?? textAt(holder, "endpoint_url") ?? ""),
        help: textAt(metric, "description"),
        totals: { ...totalsOf(type, stats), buckets: bucketsOf(valueAt(series, "buckets")) },
        ...(sliced?.levels.points.length ? { levels: sliced.levels.points } : { increases: sliced?.increases.points }),
      };
    }),
  );
}

export async function readServerJson(source: Source): Promise<Evidence> {
  const slices = new Map<string, Slices>();
  const add = (slice: unknown, list: string): void => {
    const own = slices.get(list) ?? new Slices();
    checkSeriesCount(slices.set(list, own).size);
    own.add(slice);
  };
  const wanted = (list: string): boolean => isDrawn(SLICES.exec(list)?.[1] ?? "");
  const document = await readLargeJson(source, /\.timeslices$/, add, wanted);
  if ([textAt(document, "phase.phase_kind"), textAt(document, "metrics_phase")].includes("warmup")) return {};
  const series = [
    ...seriesIn(document, "", slices),
    ...entriesAt(document, "data.endpoint_summaries").flatMap(([key, endpoint]) =>
      seriesIn(endpoint, `data.endpoint_summaries.${key}.`, slices),
    ),
  ];
  checkSeriesCount(series.length);
  return { server: { form: "json", series, trimmed: true, phase: textAt(document, "phase.phase_name") } };
}
