/** What the readers of server metrics share. */
import { Recording, type Weighting } from "@/lib/domain/server-metrics/recording";
import {
  type Labels,
  SERIES_TYPES,
  type Series,
  type SeriesId,
  type SeriesType,
  type Stats,
} from "@/lib/domain/server-metrics/series";
import { knownTypeOf } from "@/lib/domain/server-metrics/vocabulary";
import { DamagedFile } from "@/lib/formats/format";
import { asNumber } from "@/lib/formats/text/json";
import { formatCount } from "@/lib/util/display";
import { clip, compareText, isRecord } from "@/lib/util/text";

/** Seventy-two ranks of SGLang have about 15,000. */
const MOST_SERIES = 50_000;
const MOST_BUCKETS = 200;

export function checkSeriesCount(count: number): void {
  if (count > MOST_SERIES) throw new DamagedFile(`it has over ${formatCount(MOST_SERIES)} series`);
}

export function checkBucketCount(count: number): void {
  if (count > MOST_BUCKETS) throw new DamagedFile(`it has a histogram of over ${MOST_BUCKETS} buckets`);
}

/** An empty label is the same as none, in Prometheus as in a CSV's cell. */
export function labelsOf(given: unknown): Labels {
  const entries = Object.entries(isRecord(given) ? given : {}).flatMap(([key, value]): [string, string][] =>
    (typeof value === "string" && value !== "") || typeof value === "number" ? [[key, clip(String(value), 300)]] : [],
  );
  return Object.fromEntries(entries.sort(([a], [b]) => compareText(a, b)));
}

/** The type that the file gives, or else the one that the vocabulary knows. */
export function typeOf(given: unknown, id: Pick<SeriesId, "name" | "labels">): SeriesType {
  return SERIES_TYPES.find((type) => type === given && type !== "untyped") ?? knownTypeOf(id) ?? "untyped";
}

export const upperBound = (text: unknown): number =>
  /^\+?inf/i.test(String(text)) ? Number.POSITIVE_INFINITY : Number(text);

/** A histogram's buckets as AIPerf writes them, with the bounds rising. */
export function bucketsOf(given: unknown): [bound: number, count: number][] {
  const buckets = Object.entries(isRecord(given) ? given : {}).map(([bound, count]): [number, number] => [
    upperBound(bound),
    asNumber(count) ?? Number.NaN,
  ]);
  checkBucketCount(buckets.length);
  return buckets.sort(([a], [b]) => a - b);
}

/** AIPerf's name for a statistic of a gauge, or for its estimate of a histogram's. */
export const AIPERF_STAT = /^(?:avg|min|max|std|p\d+(?:_estimate)?)$/;

/** A series' totals from AIPerf's statistics, which have the same names in JSON and CSV. */
export function totalsOf(type: SeriesType, given: [string, number | undefined][]): NonNullable<Series["totals"]> {
  const numbers = new Map(given);
  if (type === "counter") return { total: numbers.get("total") };
  const stats: Stats = {};
  for (const [name, value] of numbers)
    if (value !== undefined && AIPERF_STAT.test(name))
      stats[name.replace("avg", "mean").replace("_estimate", "")] = value;
  if (type !== "histogram") return { stats };
  const count = numbers.get("count");
  const fromMean = count === undefined || stats.mean === undefined ? undefined : stats.mean * count;
  return { stats, count, total: numbers.get("sum") ?? (count === 0 ? 0 : fromMean) };
}

/** The recordings of one file, each under a key of its reader's choice. */
export class Recordings {
  private readonly byKey = new Map<string, Recording>();

  constructor(private readonly weighting: Weighting) {}

  of(key: string, identify: () => SeriesId): Recording {
    let recording = this.byKey.get(key);
    if (!recording) {
      recording = new Recording(identify(), this.weighting);
      checkSeriesCount(this.byKey.set(key, recording).size);
    }
    return recording;
  }

  forget(): void {
    for (const recording of this.byKey.values()) recording.forget();
  }

  toSeries(): Series[] {
    return [...this.byKey.values()].map((recording) => recording.toSeries());
  }
}
