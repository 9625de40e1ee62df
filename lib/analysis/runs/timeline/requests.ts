import { REQUEST_CANCELLED, REQUEST_ERRORED, REQUEST_OK, type RequestRecords } from "@/lib/domain/ingest/evidence";
import type { Bucket, Timeline } from "@/lib/domain/runs/timeline";
import { percentileOfSorted, sortedFinite } from "@/lib/util/statistics";

export interface Axis {
  /** Epoch milliseconds. */
  from: number;
  step: number;
  size: number;
}

export function slotOf({ from, step, size }: Axis, time: number): number {
  return Math.min(size - 1, Math.max(0, Math.floor((time - from) / step)));
}

/** Shares an amount among the buckets that its stretch of time overlaps. */
function spread(totals: Float64Array, axis: Axis, start: number, end: number, amount: number): void {
  const [first, last] = [slotOf(axis, start), slotOf(axis, end)];
  for (let slot = first; slot <= last; slot++) {
    const overlap = Math.min(end, axis.from + (slot + 1) * axis.step) - Math.max(start, axis.from + slot * axis.step);
    totals[slot] = (totals[slot] ?? 0) + (first === last ? amount : (amount * overlap) / (end - start));
  }
}

export const rounded = (value: number): number | null => (Number.isFinite(value) ? Number(value.toPrecision(5)) : null);

/** Buckets after `recordedUntil` are unknown, not zero: the requests then in flight left no record. */
export function requestBuckets(records: RequestRecords | undefined, axis: Axis, recordedUntil: number): Bucket[] {
  const slots = Array.from({ length: axis.size }, () => ({
    counts: [0, 0, 0],
    e2e: [] as number[],
    ttft: [] as number[],
  }));
  const [busy, tokens] = [new Float64Array(axis.size), new Float64Array(axis.size)];
  let countsTokens = false;
  records?.status.forEach((status, index) => {
    const [start = Number.NaN, end = Number.NaN, e2e = Number.NaN, ttft = Number.NaN, output = Number.NaN] = [
      records.start[index],
      records.end[index],
      records.e2e[index],
      records.ttft[index],
      records.outputTokens[index],
    ];
    const slot = slots[slotOf(axis, end)];
    if (!slot || Number.isNaN(start)) return;
    slot.counts[status] = (slot.counts[status] ?? 0) + 1;
    spread(busy, axis, start, end, end - start);
    if (status !== REQUEST_OK) return;
    slot.e2e.push(e2e);
    slot.ttft.push(ttft);
    countsTokens ||= output >= 0;
    // Unstreamed tokens all arrive with the answer.
    if (output >= 0) spread(tokens, axis, ttft >= 0 ? Math.min(end, start + ttft) : end, end, output);
  });
  return slots.map((slot, index) => {
    const recorded = records !== undefined && index <= slotOf(axis, recordedUntil);
    const known = (value: number | undefined): number | null => (recorded ? rounded(value ?? Number.NaN) : null);
    const [e2e, ttft] = [sortedFinite(slot.e2e), sortedFinite(slot.ttft)];
    return {
      at: ((index + 0.5) * axis.step) / 1000,
      ok: known(slot.counts[REQUEST_OK]),
      errored: known(slot.counts[REQUEST_ERRORED]),
      cancelled: known(slot.counts[REQUEST_CANCELLED]),
      inFlight: known((busy[index] ?? 0) / axis.step),
      outputThroughput: countsTokens ? known(((tokens[index] ?? 0) * 1000) / axis.step) : null,
      e2eP50: known(percentileOfSorted(e2e, 0.5)),
      e2eP99: known(percentileOfSorted(e2e, 0.99)),
      ttftP50: known(percentileOfSorted(ttft, 0.5)),
      ttftP99: known(percentileOfSorted(ttft, 0.99)),
    };
  });
}

/** End-to-end latencies of successful requests. A long tail gets bins of equal ratio, so the body stays visible. */
export function latencyHistogram(records: RequestRecords | undefined): Timeline["histogram"] {
  const sorted = sortedFinite(records?.e2e ?? []);
  const [least, most] = [sorted[0], sorted.at(-1)];
  if (least === undefined || most === undefined) return [];
  const size = most === least ? 1 : Math.min(40, Math.max(6, Math.ceil(Math.sqrt(sorted.length))));
  const edge = (index: number): number =>
    least > 0 && most / least > 10 ? least * (most / least) ** (index / size) : least + ((most - least) * index) / size;
  let next = 0;
  return Array.from({ length: size }, (_, index) => {
    const first = next;
    while (next < sorted.length && (index === size - 1 || (sorted[next] ?? 0) < edge(index + 1))) next++;
    return { from: rounded(edge(index)) ?? 0, to: rounded(edge(index + 1)) ?? 0, count: next - first };
  });
}
