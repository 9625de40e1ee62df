/** The numbers of one case's two sides, pooled over repeats and held to the detector's limits. */

import { maxBy, uniq } from "es-toolkit";
import { headlineMetrics, readingsOf, runValue } from "@/lib/analysis/regressions/detector/headline";
import { comparerOf } from "@/lib/analysis/regressions/detector/limit";
import { byPosition } from "@/lib/analysis/regressions/detector/reference";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import { type SampleEvidence, withPairedTests } from "@/lib/analysis/samples/release";
import { accuracyMetricOf, scoreLabel } from "@/lib/domain/accuracy/score-name";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import type { ComparedMetric } from "@/lib/domain/release/comparison";
import { comparedInfo, formatMetric } from "@/lib/domain/release/comparison-terms";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { describeTest } from "@/lib/domain/samples/words";
import { formatPercent } from "@/lib/util/display";
import { compareTasks } from "./task-scores";

export interface Sides {
  base: ReleaseRun[];
  head: ReleaseRun[];
}

export interface Judging {
  isStage: boolean;
  samples?: SampleEvidence;
}

export interface Measured {
  metrics: ComparedMetric[];
  /** The headline metrics and the tasks that only the base has, in words. */
  lacking: string[];
  /** What makes the two sides' samples unlike. */
  cautions: string[];
}

/** Throughput and latency at two different concurrencies say nothing of the build. */
export function atSharedLoad({ base, head }: Sides): Sides {
  const shared = head.findLast((run) => base.some((other) => other.concurrency === run.concurrency));
  const atIt = (runs: ReleaseRun[]): ReleaseRun[] => runs.filter((run) => run.concurrency === shared?.concurrency);
  return { base: atIt(base), head: atIt(head) };
}

export function measure(sides: Sides, { isStage, samples }: Judging, history: HistoryRun[]): Measured {
  const [base, head] = [sides.base.map(toHistoryRun), sides.head.map(toHistoryRun)];
  const loaded = isStage ? atSharedLoad(sides) : sides;
  const [loadedBase, loadedHead] = [loaded.base.map(toHistoryRun), loaded.head.map(toHistoryRun)];
  // A tail is a headline metric only if both sides ran enough requests to have one.
  const headSize = maxBy(head, (run) => run.requests ?? Number.POSITIVE_INFINITY)?.requests ?? null;
  const sized = (run: HistoryRun): HistoryRun =>
    headSize === null ? run : { ...run, requests: Math.min(run.requests ?? headSize, headSize) };
  const wanted = uniq(base.toReversed().flatMap((run) => headlineMetrics(sized(run))));
  const lacking = wanted.filter(
    (metric) => metric !== SCORE_KEY && head.every((run) => runValue(run, metric) === null),
  );
  const [compareScore, compareAtLoad] = [comparerOf(base, head, history), comparerOf(loadedBase, loadedHead, history)];
  const metrics = wanted.flatMap((metric) => {
    const values = (metric === SCORE_KEY ? compareScore : compareAtLoad)(metric);
    return values ? [{ metric, ...values }] : [];
  });
  const gated = head
    .toSorted(byPosition)
    .find((run) => run.score && readingsOf(base, SCORE_KEY, run).length > 0)?.score;
  const regressed = metrics.some(({ metric, status }) => metric === SCORE_KEY && status === "regressed");
  const tasks = compareTasks(sides.base, sides.head, gated ? { name: accuracyMetricOf(gated), regressed } : null);
  return {
    ...withPairedTests([...metrics, ...tasks.metrics], sides, samples, gated ? accuracyMetricOf(gated) : null),
    lacking: [
      ...lacking.map((metric) => comparedInfo(metric).label),
      ...tasks.lacking.map((task) => `Accuracy on ${scoreLabel(task)}`),
    ],
  };
}

export function describeChange({ metric, base, head, change, limit, paired }: ComparedMetric): string {
  const { label, unit } = comparedInfo(metric);
  const size = change === null ? "" : ` ${formatPercent(Math.abs(change))}`;
  const values = `from ${formatMetric(metric, base)} to ${formatMetric(metric, head)}${unit && ` ${unit}`}`;
  const why = paired ? `: ${describeTest(paired)}` : `, beyond its limit of ${formatPercent(limit)}`;
  return `${label} ${head < base ? "fell" : "rose"}${size}, ${values}${why}`;
}
