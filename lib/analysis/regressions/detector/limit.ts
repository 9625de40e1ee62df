import type { HistoryRun, Noise } from "@/lib/domain/regressions/judgement";
import { median } from "@/lib/util/statistics";
import { betterDirection, readingsOf, runValue } from "./headline";
import { changeOf, marginOf, statusOf } from "./margin";
import { noiseIn } from "./noise";
import { byPosition, referenceOf } from "./reference";

export interface ComparedValues {
  base: number;
  head: number;
  /** Null when the base is zero and the head is not. */
  change: number | null;
  limit: number;
  status: "regressed" | "improved" | "steady";
}

/**
 * For any metric, holds the median of `head` against the median of `base`. Where the head's noise is not known, it is
 * taken from `history`: any runs of their case. The caller decides which runs may stand for a side. Null when either
 * side lacks the metric.
 */
export function comparerOf(
  base: HistoryRun[],
  head: HistoryRun[],
  history: HistoryRun[],
): (metric: string) => ComparedValues | null {
  const headIds = new Set(head.map((run) => run.id));
  const others = history.filter((run) => !headIds.has(run.id));
  const oldestFirst = head.toSorted(byPosition);
  const references = new Map<HistoryRun, HistoryRun[]>();

  /** The noise as it was known when `first` started, so that neither its repeats nor later runs move the limit. */
  function noiseBefore(first: HistoryRun, metric: string): Noise {
    const known = first.noise?.[metric];
    if (known) return known;
    const earlier = references.get(first) ?? referenceOf(first, others).runs;
    references.set(first, earlier);
    return noiseIn(earlier, first, metric);
  }

  return (metric) => {
    const first = oldestFirst.find((run) => runValue(run, metric) !== null && readingsOf(base, metric, run).length > 0);
    if (!first) return null;
    const sides = { base: readingsOf(base, metric, first), head: readingsOf(head, metric, first) };
    const reference = median(sides.base.map((reading) => reading.value));
    const value = median(sides.head.map((reading) => reading.value));
    const better = betterDirection(first, metric);
    const { limit } = marginOf({ metric, better, reference, ...sides }, noiseBefore(first, metric));
    const change = changeOf(value, reference);
    // Any move away from zero is beyond every limit.
    const moved = change ?? (value - reference) / Math.abs(reference);
    return { base: reference, head: value, change, limit, status: better ? statusOf(moved, limit, better) : "steady" };
  };
}
