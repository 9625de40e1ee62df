/** Buckets from AIPerf's timeslices, for a load that has no per-request records. */
import { sum } from "es-toolkit";
import type { Timeslice } from "@/lib/domain/ingest/evidence";
import type { Bucket } from "@/lib/domain/runs/timeline";
import { isPresent } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";
import { type Axis, rounded } from "./requests";

export interface Bucketed {
  axis: Axis;
  buckets: Bucket[];
  note?: string;
}

/** `start` places slices that have only numbers. AIPerf counts cancelled requests as errors, so with `cancels` neither is known. */
export function slicedBuckets(slices: Timeslice[], start: number, cancels: boolean, most: number): Bucketed | null {
  const [first, last] = [slices[0], slices.at(-1)];
  const length = first ? first.to - first.from : 0;
  if (!first || !last || slices.length < 2 || !(length > 0) || !(last.from > first.from)) return null;
  const count = Math.round((last.from - first.from) / length) + 1;
  const each = Math.ceil(count / most);
  const axis = {
    from: first.from > 1e11 ? first.from : start + first.from,
    step: each * length,
    size: Math.ceil(count / each),
  };
  const slots = Array.from({ length: axis.size }, (): Timeslice[] => []);
  for (const slice of slices) slots[Math.floor(Math.round((slice.from - first.from) / length) / each)]?.push(slice);
  const buckets = slots.map((own, index): Bucket => {
    const joined = (key: keyof Timeslice, join: (values: number[]) => number): number | null => {
      const values = own.map((slice) => slice[key]).filter(isPresent);
      return values.length > 0 ? rounded(join(values)) : null;
    };
    const mean = (values: number[]): number => sum(values) / values.length;
    const largest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b));
    return {
      at: ((index + 0.5) * axis.step) / 1000,
      ok: joined("ok", sum) ?? 0,
      errored: cancels ? null : (joined("failed", sum) ?? 0),
      cancelled: cancels ? null : 0,
      inFlight: joined("inFlight", mean),
      outputThroughput: joined("outputThroughput", mean),
      e2eP50: joined("e2eP50", median),
      e2eP99: joined("e2eP99", largest),
      ttftP50: joined("ttftP50", median),
      ttftP99: joined("ttftP99", largest),
    };
  });
  const joinedNote =
    each > 1 ? ` A step has ${each} slices, and shows the median of their p50 and the largest p99.` : "";
  return {
    axis,
    buckets,
    note: `Requests are from AIPerf's timeslices, which count each where it began.${joinedNote}`,
  };
}
