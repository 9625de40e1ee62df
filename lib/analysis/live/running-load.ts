/** A load that still runs: exact counts, its buckets, and only its latest requests. */
import { mapValues, sumBy } from "es-toolkit";
import { type LoadCourse, loadCourse } from "@/lib/analysis/gates/liveness/load-course";
import { type JoinedLoad, joinLoads } from "@/lib/analysis/ingest/assembly/join-loads";
import type { Bucketed } from "@/lib/analysis/runs/timeline/slices";
import { type Load, REQUEST_OK, type RequestRecords } from "@/lib/domain/ingest/evidence";
import type { ErrorGroup } from "@/lib/domain/runs/run";
import { groupBy } from "@/lib/util/collections";
import { sortedFinite } from "@/lib/util/statistics";
import { RunningBuckets } from "./running-buckets";

const KEPT_REQUESTS = 1000;
const MOST_ERROR_GROUPS = 50;
/** AIPerf 0.8 writes its records a hundred at a time, however long that takes. */
const WRITTEN_TOGETHER = { least: 90, most: 100 };

const lastOf = (times: number[]): number => sortedFinite(times).at(-1) ?? Number.NEGATIVE_INFINITY;

/** Times named `clock` are the follower's own, in seconds. The records' may be another machine's. */
export class RunningLoad {
  readonly counts = { ok: 0, cancelled: 0, errored: 0 };
  /** In epoch milliseconds. */
  readonly from: number;
  errors: ErrorGroup[] = [];
  private readonly fields: Load["fields"];
  private buckets: RunningBuckets | null;
  private records: RequestRecords | undefined;
  private lastEnd: number;
  private lastSuccess: number | null = null;
  private clockAtLastEnd = 0;
  private clockAtLastSuccess = 0;
  /** In seconds. */
  private longestLatency: number | null = null;
  private longestGap = 0;
  private unwrittenFor = 0;

  constructor(
    readonly path: string,
    first: Load,
  ) {
    this.from = sortedFinite(first.records?.start ?? [])[0] ?? 0;
    this.lastEnd = this.from;
    this.fields = first.fields;
    this.buckets = new RunningBuckets(this.from);
  }

  get recorded(): number {
    return this.counts.ok + this.counts.cancelled + this.counts.errored;
  }

  add({ counts, errors = [], records, metrics }: Load, clock: number): void {
    if (!records) return;
    for (const key of ["ok", "cancelled", "errored"] as const) this.counts[key] += counts?.[key] ?? 0;
    const late = ((sortedFinite(records.start)[0] ?? this.from) - this.from) / 1000;
    const placed = errors.map((each) => ({ ...each, firstAt: each.firstAt === null ? null : each.firstAt + late }));
    this.errors = [...groupBy([...this.errors, ...placed], ({ code, type }) => `${code} ${type}`).values()]
      .flatMap((same) => same.slice(0, 1).map((first) => ({ ...first, count: sumBy(same, ({ count }) => count) })))
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_ERROR_GROUPS);
    this.buckets?.add(records);
    const kept = this.records;
    this.records = mapValues(records, (column, key) => [...(kept?.[key] ?? []), ...column].slice(-KEPT_REQUESTS));
    const ends = sortedFinite(records.end.slice(-WRITTEN_TOGETHER.most));
    this.unwrittenFor = ends.length >= WRITTEN_TOGETHER.least ? ((ends.at(-1) ?? 0) - (ends[0] ?? 0)) / 1000 : 0;
    [this.lastEnd, this.clockAtLastEnd] = [Math.max(this.lastEnd, lastOf(records.end)), clock];
    if (!counts?.ok) return;
    const successes = records.end.filter((_, at) => records.status[at] === REQUEST_OK);
    this.lastSuccess = Math.max(this.lastSuccess ?? this.from, lastOf(successes));
    this.clockAtLastSuccess = clock;
    this.longestLatency = Math.max(this.longestLatency ?? 0, (metrics["e2e.max"] ?? 0) / 1000);
  }

  /** For a load that is over and no longer shown, so that a long sweep takes no more memory than a short one. */
  keepOnlyCounts(): void {
    [this.buckets, this.records] = [null, undefined];
  }

  /** Seconds since a request last succeeded, or since the load began if none has. */
  quietSeconds(clock: number): number {
    return this.lastSuccess === null ? this.seconds(clock) : clock - this.clockAtLastSuccess;
  }

  /** With no clock, only as far as its last record. */
  seconds(clock = this.clockAtLastEnd): number {
    return (this.lastEnd - this.from) / 1000 + clock - this.clockAtLastEnd;
  }

  /** Its successes a second, for as long as there were any. */
  get successRate(): number {
    return this.lastSuccess === null ? 0 : this.counts.ok / Math.max(1, (this.lastSuccess - this.from) / 1000);
  }

  toLoad(): Load {
    const { fields, counts, errors } = this;
    return { tool: "aiperf", source: "records", fields, metrics: {}, counts: { ...counts }, errors };
  }

  /**
   * What the liveness rules take. A load that goes on is given to them as a timed one whose time is up just now, with
   * requests waiting.
   */
  asOfNow(clock: number, finished: boolean): { load: JoinedLoad; course: LoadCourse } {
    const { from, records, longestLatency } = this;
    const load = joinLoads([{ ...this.toLoad(), records, path: this.path }], undefined);
    const recent = loadCourse(load, undefined, null);
    const dropped = ((recent.from ?? from) - from) / 1000;
    const placed = ({ start, end, ...rest }: LoadCourse["answers"][number]): LoadCourse["answers"][number] => ({
      ...rest,
      start: start + dropped,
      end: end + dropped,
    });
    this.longestGap = Math.max(this.longestGap, recent.usualSilence ?? 0);
    const elapsedSeconds = this.seconds(finished ? undefined : clock);
    const course: LoadCourse = {
      ...recent,
      ...(finished ? {} : { setSeconds: elapsedSeconds, graceSeconds: 0, capped: true }),
      from,
      elapsedSeconds,
      answers: recent.answers.map(placed),
      cancellations: recent.cancellations.map(placed),
      lastSuccess: this.lastSuccess === null ? null : (this.lastSuccess - from) / 1000,
      // Nothing says whether sending has stopped, after which the last requests finish as far apart as the longest takes.
      usualSilence: Math.max(this.longestGap, longestLatency ?? 0, this.unwrittenFor),
      longestLatency,
      finished,
    };
    return { load, course };
  }

  drawn(clock: number, finished: boolean): Bucketed | undefined {
    const { from, lastEnd, records } = this;
    const longest = Math.max(0, lastOf(records?.e2e ?? []));
    const now = finished ? lastEnd : from + this.seconds(clock) * 1000;
    return this.buckets?.drawn({ now, ended: lastEnd, settled: finished ? lastEnd : lastEnd - longest });
  }
}
