import { LATENCIES, TAILS, THROUGHPUTS } from "@/lib/domain/regressions/headline-metrics";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { type Better, metricInfo, metricValue, SCORE_KEY } from "@/lib/domain/runs/metrics";

/** Below this, a p99 is just the slowest request. */
const LEAST_REQUESTS_FOR_TAILS = 100;

export function runValue(run: Pick<HistoryRun, "metrics" | "score">, metric: string): number | null {
  const value = metric === SCORE_KEY ? (run.score?.value ?? null) : metricValue(run.metrics, metric);
  return Number.isFinite(value) ? value : null;
}

/** The metrics of a run that can make it a regression. */
export function headlineMetrics(run: Pick<HistoryRun, "metrics" | "score" | "requests">): string[] {
  const has = (metric: string): boolean => runValue(run, metric) !== null;
  const centres = LATENCIES.map((family) => (has(`${family}.p50`) ? `${family}.p50` : `${family}.mean`));
  const tooFew = run.requests !== null && run.requests < LEAST_REQUESTS_FOR_TAILS;
  return [...THROUGHPUTS, ...centres, SCORE_KEY, ...(tooFew ? [] : TAILS)].filter(has);
}

export function betterDirection(run: Pick<HistoryRun, "score">, metric: string): Better | null {
  return metric === SCORE_KEY && run.score?.lowerIsBetter ? "lower" : metricInfo(metric).better;
}

/** Whether two runs mean the same by a metric key: scores of another task, filter or metric do not. */
export function measureAlike(a: Pick<HistoryRun, "score">, b: Pick<HistoryRun, "score">, metric: string): boolean {
  return (
    metric !== SCORE_KEY ||
    (a.score?.task === b.score?.task && a.score?.filter === b.score?.filter && a.score?.metric === b.score?.metric)
  );
}

export interface Reading {
  run: HistoryRun;
  value: number;
}

/** The values of a metric that can be held against those of `like`, in the order of `runs`. */
export function readingsOf(runs: HistoryRun[], metric: string, like: Pick<HistoryRun, "score">): Reading[] {
  const readings: Reading[] = [];
  for (const run of runs) {
    const value = runValue(run, metric);
    if (value !== null && measureAlike(run, like, metric)) readings.push({ run, value });
  }
  return readings;
}
