/** A timeline's buckets, filled as requests end. Their step doubles as the load goes on, so their number is bounded. */
import { chunk, sumBy } from "es-toolkit";
import { requestBuckets, rounded, slotOf } from "@/lib/analysis/runs/timeline/requests";
import type { Bucketed } from "@/lib/analysis/runs/timeline/slices";
import { MOST_BUCKETS } from "@/lib/analysis/runs/timeline/timeline";
import type { RequestRecords } from "@/lib/domain/ingest/evidence";
import type { Bucket } from "@/lib/domain/runs/timeline";
import { sortedFinite } from "@/lib/util/statistics";

/** Counts by bin. Each bin is 1% wide, so a percentile is within 0.5%. */
type Histogram = Map<number, number>;
const BIN = Math.log(1.01);

/** The last two are per bucket, and are added up over requests as the counts are. */
const ADDED = ["ok", "errored", "cancelled", "inFlight", "outputThroughput"] as const;
type Slot = Record<(typeof ADDED)[number], number> & Record<"e2e" | "ttft", Histogram>;

const REQUESTS_A_STEP = 8;
const LEAST_BUCKETS = 12;

function tally(histogram: Histogram, bin: number, count: number): void {
  histogram.set(bin, (histogram.get(bin) ?? 0) + count);
}

function percentilesOf(histogram: Histogram): (number | null)[] {
  const bins = Float64Array.from(histogram.keys()).sort();
  const total = sumBy([...histogram.values()], Number);
  let [at, seen] = [-1, 0];
  const ranked = (rank: number): number => {
    while (seen <= rank) seen += histogram.get(bins[++at] ?? 0) ?? total;
    return Math.exp((bins[at] ?? 0) * BIN);
  };
  return [0.5, 0.99].map((share) => {
    if (total === 0) return null;
    const rank = (total - 1) * share;
    const [before, below] = [[at, seen] as const, ranked(Math.floor(rank))];
    const value = below + (ranked(Math.ceil(rank)) - below) * (rank % 1);
    [at, seen] = before;
    return rounded(value);
  });
}

function joined(slots: Slot[], of: number): Slot {
  const total = (key: (typeof ADDED)[number]): number => sumBy(slots, (slot) => slot[key]);
  const pooled = (key: "e2e" | "ttft"): Histogram => {
    const all: Histogram = new Map();
    for (const slot of slots) for (const [bin, count] of slot[key]) tally(all, bin, count);
    return all;
  };
  return {
    ok: total("ok"),
    errored: total("errored"),
    cancelled: total("cancelled"),
    inFlight: total("inFlight") / of,
    outputThroughput: total("outputThroughput") / of,
    e2e: pooled("e2e"),
    ttft: pooled("ttft"),
  };
}

const inGroups = (slots: Slot[], size: number): Slot[] =>
  size === 1 ? slots : chunk(slots, size).map((group) => joined(group, size));

/** In epoch milliseconds. */
export interface Known {
  /** Where the axis ends. */
  now: number;
  /** Every request that ended before this has its record. */
  ended: number;
  /** So has every request that was in flight before this. */
  settled: number;
}

export class RunningBuckets {
  private slots: Slot[] = [];
  private step = 1000;
  private requests = 0;
  private countsTokens = false;

  /** `from` is when the load began, in epoch milliseconds. */
  constructor(private readonly from: number) {}

  add(records: RequestRecords): void {
    const span = (sortedFinite(records.end).at(-1) ?? this.from) - this.from;
    for (; span >= this.step * MOST_BUCKETS; this.step *= 2) this.slots = inGroups(this.slots, 2);
    while (this.slots.length * this.step <= Math.max(0, span)) this.slots.push(joined([], 1));
    const axis = { from: this.from, step: this.step, size: this.slots.length };
    for (const [at, bucket] of requestBuckets(records, axis, Number.POSITIVE_INFINITY).entries()) {
      const slot = this.slots[at];
      if (slot) for (const key of ADDED) slot[key] += bucket[key] ?? 0;
      this.countsTokens ||= bucket.outputThroughput !== null;
    }
    for (const key of ["e2e", "ttft"] as const)
      records[key].forEach((value, at) => {
        const slot = this.slots[slotOf(axis, records.end[at] ?? Number.NaN)];
        if (slot && value >= 0) tally(slot[key], Math.round(Math.log(Math.max(value, 1e-3)) / BIN), 1);
      });
    this.requests += records.status.length;
  }

  /** A step that requests still in flight will add to is unknown, or every curve would seem to fall at its end. */
  drawn({ now, ended, settled }: Known): Bucketed {
    const [filled, steps] = [this.slots.length, Math.max(1, Math.ceil((now - this.from) / this.step))];
    const wanted = Math.max(LEAST_BUCKETS, this.requests / REQUESTS_A_STEP);
    const group = Math.ceil(Math.max(steps / MOST_BUCKETS, filled / wanted));
    const axis = { from: this.from, step: this.step * group, size: Math.ceil(steps / group) };
    const slots = inGroups(this.slots, group);
    const buckets = Array.from({ length: axis.size }, (_, at): Bucket => {
      const [slot, end] = [slots[at], axis.from + (at + 1) * axis.step];
      const by = (time: number, value: number | null | undefined): number | null =>
        end <= time ? rounded(value ?? Number.NaN) : null;
      const [[e2eP50, e2eP99], [ttftP50, ttftP99]] = [
        percentilesOf(slot?.e2e ?? new Map()),
        percentilesOf(slot?.ttft ?? new Map()),
      ];
      return {
        at: ((at + 0.5) * axis.step) / 1000,
        ok: by(ended, slot?.ok),
        errored: by(ended, slot?.errored),
        cancelled: by(ended, slot?.cancelled),
        inFlight: by(settled, slot?.inFlight),
        outputThroughput: this.countsTokens ? by(settled, slot?.outputThroughput) : null,
        e2eP50: e2eP50 ?? null,
        e2eP99: e2eP99 ?? null,
        ttftP50: ttftP50 ?? null,
        ttftP99: ttftP99 ?? null,
      };
    });
    return { axis, buckets };
  }
}
