/** The numbers of one case's two sides, pooled over repeats and held to the detector's limits. */

import { maxBy, uniq } from "es-toolkit";
import { headlineMetrics, readingsOf } from "@/lib/analysis/regressions/detector/headline";
import { comparerOf } from "@/lib/analysis/regressions/detector/limit";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import type { ComparedMetric } from "@/lib/domain/release/comparison";
import { formatMetric } from "@/lib/domain/release/comparison-terms";
import { metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { RunSummary } from "@/lib/domain/runs/run";
import { isPresent } from "@/lib/util/collections";
import { formatPercent } from "@/lib/util/display";

export interface Sides {
  base: RunSummary[];
  head: RunSummary[];
}

export interface Measured {
  metrics: ComparedMetric[];
  /** Headline metrics that only the base has. */
  lacking: string[];
}

/** Throughput and latency at two different concurrencies say nothing of the build. */
export function atSharedLoad({ base, head }: Sides): Sides {
  const shared = head.findLast((run) => base.some((other) => other.concurrency === run.concurrency));
  const atIt = (runs: RunSummary[]): RunSummary[] => runs.filter((run) => run.concurrency === shared?.concurrency);
  return { base: atIt(base), head: atIt(head) };
}

export function measure(sides: Sides, isStage: boolean, history: HistoryRun[]): Measured {
  const [base, head] = [sides.base.map(toHistoryRun), sides.head.map(toHistoryRun)];
  const loaded = isStage ? atSharedLoad(sides) : sides;
  const [loadedBase, loadedHead] = [loaded.base.map(toHistoryRun), loaded.head.map(toHistoryRun)];
  // A tail is a headline metric only if both sides ran enough requests to have one.
  const headSize = maxBy(head, (run) => run.requests ?? Number.POSITIVE_INFINITY)?.requests ?? null;
  const sized = (run: HistoryRun): HistoryRun =>
    headSize === null ? run : { ...run, requests: Math.min(run.requests ?? headSize, headSize) };
  const wanted = uniq(base.flatMap((run) => headlineMetrics(sized(run))));
  const lacking = wanted.filter((metric) =>
    base.every((run) => readingsOf([run], metric, run).length === 0 || readingsOf(head, metric, run).length === 0),
  );
  const [compareScore, compareAtLoad] = [comparerOf(base, head, history), comparerOf(loadedBase, loadedHead, history)];
  const metrics = wanted.map((metric) => {
    const values = (metric === SCORE_KEY ? compareScore : compareAtLoad)(metric);
    return values && { metric, ...values };
  });
  return { metrics: metrics.filter(isPresent), lacking };
}

export function describeChange({ metric, base, head, change, limit }: ComparedMetric): string {
  const { label, unit } = metricInfo(metric);
  const size = change === null ? "" : ` ${formatPercent(Math.abs(change))}`;
  const values = `from ${formatMetric(metric, base)} to ${formatMetric(metric, head)}${unit && ` ${unit}`}`;
  return `${label} ${head < base ? "fell" : "rose"}${size}, ${values}, beyond its limit of ${formatPercent(limit)}`;
}
