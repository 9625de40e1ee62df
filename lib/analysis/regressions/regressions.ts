import { sortBy, uniq } from "es-toolkit";
import type { MetricRegression, Regression, RegressionRank, Stretch } from "@/lib/domain/regressions/regression";
import type { RunSummary } from "@/lib/domain/runs/run";
import { groupBy, isPresent } from "@/lib/util/collections";
import { formatDate } from "@/lib/util/display";
import { HEADLINE_KEYS } from "./detector/headline";
import { CaseHistory } from "./metric-regressions";

/** The change, in multiples of its noise limit. */
function sizeOf({ change, limit }: MetricRegression): number {
  return Math.abs(change) / (limit || 1);
}

/** Those that are still worse come first, so that a metric that is back never stands for an open regression. */
function worstFirst(metrics: MetricRegression[]): MetricRegression[] {
  return sortBy(metrics, [
    ({ recoveredIn }) => Number(recoveredIn !== null),
    (each) => -sizeOf(each),
    ({ metric }) => HEADLINE_KEYS.indexOf(metric),
  ]);
}

/** The run by which every metric was back. */
export function recoveryOf(metrics: MetricRegression[]): RunSummary | null {
  const runs = metrics.map(({ recoveredIn }) => recoveredIn);
  return runs.every(isPresent) ? (sortBy(runs, ["position"]).at(-1) ?? null) : null;
}

export function rankOf({ firstBad, metrics }: Regression): RegressionRank {
  const [worst] = metrics;
  return {
    firstBadBuild: firstBad.build ?? formatDate(firstBad.startedAt),
    size: worst ? sizeOf(worst) : 0,
    recoveredAt: recoveryOf(metrics)?.position ?? null,
  };
}

/** The standing regressions as they are after a stretch, and those that began in it. */
export function followRegressions({ since, runs, runsBefore, standing }: Stretch): Regression[] {
  const isBefore = (run: RunSummary | null): boolean => run !== null && run.position < since;
  const start = runs.filter(isBefore).length;
  const history = new CaseHistory(runs, start);
  const known = standing.flatMap(({ metrics }) => metrics);
  const settled = known.filter(({ recoveredIn }) => isBefore(recoveredIn));
  const open = groupBy(
    known.filter(({ recoveredIn }) => !isBefore(recoveredIn)),
    ({ metric }) => metric,
  );
  const followed = uniq([...open.keys(), ...history.regressedMetrics()]).flatMap(
    (metric) => history.follow(metric, open.get(metric)).regressions,
  );
  const places = new Map([
    ...runs.map(({ id }, at) => [id, runsBefore + at - start] as const),
    ...standing.map((each) => [each.firstBad.id, each.runsBefore] as const),
  ]);
  return [...groupBy([...settled, ...followed], ({ firstBad }) => firstBad)].map(([firstBad, metrics]) => ({
    firstBad,
    metrics: worstFirst(metrics),
    runsBefore: places.get(firstBad.id) ?? runsBefore,
  }));
}
