/** An engine's reports on itself in its log, as server metrics. They stand in where a run has no export. */
import type { Recording } from "@/lib/domain/server-metrics/recording";
import type { Labels, Series, SeriesType } from "@/lib/domain/server-metrics/series";
import { Recordings } from "@/lib/formats/server-metrics/reading";
import { type Gauge, number } from "./gauges";

export const SPECULATION_REPORT = "Mean acceptance length: ";

/** What else the lines of vLLM and SGLang tell. A counter is printed as what it counted since the line before. */
const FIGURES: [name: string, type: SeriesType, pattern: RegExp, factor?: number][] = [
  ["log:running", "gauge", /(?:Running: |#running-req: )(\d+)/],
  ["log:hit_rate", "gauge", /%, (?:GPU p|P)refix cache hit rate: (\d+(?:\.\d+)?)%/, 0.01],
  ["log:accept_length", "gauge", /accept len: (\d+(?:\.\d+)?)/],
  ["log:cached_tokens", "counter", /#cached-token: (\d+)/],
  ["log:new_tokens", "counter", /#new-token: (\d+)/],
  ["log:preemptions", "counter", /Preemptions: (\d+)/],
];
const RANKS = /\b(?:DP(\d+) )?(?:PP(\d+) )?(?:ATTN_CP\d+ )?TP(\d+)|\bDP(\d+)\]/;
/** No real log has more. */
const MOST_ENGINES = 256;

export class ReportedSeries {
  private readonly recordings = new Recordings("time");
  private readonly engines = new Map<string, { labels: Labels; byName: Map<string, Recording> }>();
  /** vLLM's report on speculation follows its engine's own line, and does not name it. */
  private latest = "";

  private recording(name: string, type: SeriesType): Recording | undefined {
    const engine = this.engines.get(this.latest);
    if (!engine) return undefined;
    const { labels, byName } = engine;
    if (!byName.has(name))
      byName.set(
        name,
        this.recordings.of(`${name} ${this.latest}`, () => ({ name, type, endpoint: "", labels })),
      );
    return byName.get(name);
  }

  add({ engine, kvCacheUse, queued, scheduled }: Gauge, text: string, time: number): void {
    const ranks = engine || scheduled !== undefined ? null : RANKS.exec(text);
    this.latest = ranks?.[0] ?? engine;
    if (!this.engines.has(this.latest) && this.engines.size < MOST_ENGINES) {
      const given = {
        engine: engine || undefined,
        dp_rank: ranks?.[1] ?? ranks?.[4],
        pp_rank: ranks?.[2],
        tp_rank: ranks?.[3],
      };
      const labels = Object.entries(given).flatMap(([key, rank]) => (rank ? [[key, String(Number(rank))]] : []));
      this.engines.set(this.latest, { labels: Object.fromEntries(labels), byName: new Map() });
    }
    if (kvCacheUse !== null) this.recording("log:kv_use", "gauge")?.add(time, [kvCacheUse]);
    if (queued !== null) this.recording("log:waiting", "gauge")?.add(time, [queued]);
    // TensorRT-LLM prints a line for each iteration, and has none of the other figures.
    if (scheduled !== undefined) this.recording("log:running", "gauge")?.add(time, [scheduled]);
    else
      for (const [name, type, pattern, factor = 1] of FIGURES) {
        const value = number(pattern, text);
        if (value !== null && type === "counter") this.recording(name, type)?.addIncrease(time, value);
        else if (value !== null) this.recording(name, type)?.add(time, [value * factor]);
      }
  }

  /** False for a line that only quotes such a report. */
  addSpeculation(text: string, time: number | null): boolean {
    const length = number(/SpecDecoding metrics: .*Mean acceptance length: (\d+(?:\.\d+)?)/, text);
    if (length !== null && time !== null) this.recording("log:accept_length", "gauge")?.add(time, [length]);
    return length !== null;
  }

  toSeries(): Series[] {
    return this.recordings.toSeries();
  }
}
