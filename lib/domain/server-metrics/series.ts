/** What every source of server metrics is read into: Prometheus's series, each with its statistics or its course. */

export const SERIES_TYPES = ["gauge", "counter", "histogram", "untyped"] as const;
export type SeriesType = (typeof SERIES_TYPES)[number];
export type Labels = Record<string, string>;
/** By our names: mean, min, p50, max. */
export type Stats = Record<string, number>;

export interface SeriesId {
  name: string;
  type: SeriesType;
  /** Host and port, or empty where the file does not say. */
  endpoint: string;
  labels: Labels;
  help?: string;
}

/** A series over a whole load. */
export interface Totals {
  /** A gauge's statistics, or the percentiles that a tool estimated for a histogram. */
  stats?: Stats;
  /** A counter's increase, or that of a histogram's sum. */
  total?: number;
  count?: number;
  /** A histogram's upper bounds, each with the observations up to it. */
  buckets?: [bound: number, count: number][];
}

/** Times are epoch milliseconds. A point is an array because an object of seven numbers takes twice the memory. */
export type GaugePoint = [
  from: number,
  to: number,
  weight: number,
  weightedSum: number,
  min: number,
  max: number,
  last: number,
];
/** A counter has one increase. A histogram has its sum's, its count's, and each bucket's. */
export type CounterPoint = [from: number, to: number, ...increases: number[]];

export interface Series extends SeriesId {
  /** Where the file gives them. */
  totals?: Totals;
  levels?: GaugePoint[];
  increases?: CounterPoint[];
  bounds?: number[];
  /** As last scraped, laid out like a point's increases. */
  latest?: number[];
  /** How often a counter went back. */
  resets?: number;
}

/** The last two are a saved `/metrics`: several scrapes in a file, and one. */
export const EXPORT_FORMS = ["json", "csv", "parquet", "jsonl", "scrapes", "scrape"] as const;

export interface ServerExport {
  form: (typeof EXPORT_FORMS)[number];
  series: Series[];
  /** Whether the file itself leaves the warm-up out. */
  trimmed: boolean;
  /** Set where it is of one phase of a run. */
  phase?: string;
}

/** The median numbers of requests that were running and waiting, as an engine's own export gives them. */
export interface MedianQueue {
  running: number;
  waiting: number;
}

export const isCumulative = (type: SeriesType): boolean => type === "counter" || type === "histogram";

export const pointsOf = ({ levels, increases }: Series): (GaugePoint | CounterPoint)[] => levels ?? increases ?? [];

/** `http://user:secret@localhost:8000/metrics` is `localhost:8000`, as AIPerf's CSV has it. */
export function endpointName(url: string): string {
  return url
    .replace(/^\w+:\/\//, "")
    .replace(/^.*@/, "")
    .replace(/[?#].*/, "")
    .replace(/(?:\/prometheus)?\/metrics\/?$/, "")
    .replace(/^(?:127\.0\.0\.1|0\.0\.0\.0|\[::1?\])(?=[:/]|$)/, "localhost");
}
