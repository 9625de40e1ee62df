import { judgeMetric } from "@/lib/analysis/regressions/detector/judge";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { CorpusRun } from "./corpus";

const WATCHED_METRICS = ["total_throughput", "tpot.p50", "ttft.p50", "ttft.p99"];

/** Whether a rule calls a metric of a run regressed. `earlier` is oldest first. */
export type Rule = (run: HistoryRun, earlier: HistoryRun[], metric: string) => boolean;

export const detectorRule: Rule = (run, earlier, metric) => judgeMetric(run, earlier, metric)?.status === "regressed";

export const fivePercentRule: Rule = (run, earlier, metric) => {
  const change = (run.metrics[metric] ?? Number.NaN) / (earlier.at(-1)?.metrics[metric] ?? Number.NaN) - 1;
  return (metricInfo(metric).better === "higher" ? -change : change) > 0.05;
};

export interface Trial {
  run: HistoryRun;
  earlier: HistoryRun[];
}

/** Runs with three or more earlier runs, all on the same image: the software is unchanged, so any alarm is false. */
export function unchangedRuns(cases: CorpusRun[][]): Trial[] {
  return cases.flatMap((runs) =>
    runs.flatMap((run) => {
      const earlier = runs.filter((other) => other.position < run.position);
      const unchanged = earlier.every((other) => other.line.image === run.line.image);
      return earlier.length >= 3 && unchanged ? [{ run, earlier }] : [];
    }),
  );
}

export interface Rates {
  alarms: number;
  throughputCaught: number;
  ttftCaught: number;
}

function alarmRate(trials: Trial[], rule: Rule, metrics: string[]): number {
  return (
    trials.filter(({ run, earlier }) => metrics.some((metric) => rule(run, earlier, metric))).length / trials.length
  );
}

export function ratesOf(trials: Trial[], rule: Rule): Rates {
  const caught = (metric: string, factor: number): number => {
    const planted = trials.map(({ run, earlier }) => {
      const metrics = { ...run.metrics, [metric]: (run.metrics[metric] ?? Number.NaN) * factor };
      return { run: { ...run, metrics }, earlier };
    });
    return alarmRate(planted, rule, [metric]);
  };
  return {
    alarms: alarmRate(trials, rule, WATCHED_METRICS),
    throughputCaught: caught("total_throughput", 0.97),
    ttftCaught: caught("ttft.p50", 1.5),
  };
}
