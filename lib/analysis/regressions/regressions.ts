import { sortBy, uniq } from "es-toolkit";
import { HEADLINE_KEYS } from "@/lib/domain/regressions/headline-metrics";
import type { MetricRegression, Regression, RegressionRank, Stretch } from "@/lib/domain/regressions/regression";
import type { RunSummary } from "@/lib/domain/runs/run";
import { groupBy, isPresent } from "@/lib/util/collections";
import { buildName, CaseHistory, isDrift, isWorse } from "./metric-regressions";

/** The change, in multiples of its noise limit. */
function sizeOf({ change, limit }: MetricRegression): number {
  return Math.abs(change) / (limit || 1);
}

/** Those that are still worse come first, so that a metric that is back never stands for an open regression. */
function worstFirst(metrics: MetricRegression[]): MetricRegression[] {
  return sortBy(metrics, [
    ({ recoveredIn }) => Number(recoveredIn !== null),
    ({ confirmedIn }) => Number(confirmedIn === null),
    (each) => -sizeOf(each),
    ({ metric }) => HEADLINE_KEYS.indexOf(metric),
  ]);
}

/** The run by which every metric was back. */
export function recoveryOf(metrics: MetricRegression[]): RunSummary | null {
  const runs = metrics.map(({ recoveredIn }) => recoveredIn);
  return runs.every(isPresent) ? (sortBy(runs, ["position"]).at(-1) ?? null) : null;
}

/** The first run that confirmed a metric. While any is still worse, one that is back confirms nothing. */
export function confirmationOf(metrics: MetricRegression[]): RunSummary | null {
  const worse = metrics.filter(({ recoveredIn }) => !recoveredIn);
  const runs = (worse.length > 0 ? worse : metrics).map(({ confirmedIn }) => confirmedIn);
  return sortBy(runs.filter(isPresent), ["position"])[0] ?? null;
}

/** An acceptance is of a level, so a drift that goes on leaves it behind. */
function acceptedAs({ firstBad, metrics }: Regression): string[] {
  const drift = metrics.find(isDrift);
  const flagged = (drift ? [drift] : metrics).flatMap((each) =>
    each.flagged.filter(({ value }) => !isWorse(each.value, { ...each, reference: value })).map(({ id }) => id),
  );
  return uniq([...(drift?.drop?.driftIds.map((id) => `drift to ${id}`) ?? [firstBad.id]), ...flagged]);
}

/** `others` are of the same case, and an acceptance of one of them must not pass for one of this. */
export function rankOf(regression: Regression, others: Regression[] = []): RegressionRank {
  const { firstBad, metrics } = regression;
  const [worst] = metrics;
  const isOwn = (id: string): boolean => id === firstBad.id || others.every((other) => other.firstBad.id !== id);
  return {
    firstBadBuild: buildName(firstBad),
    confirmedAt: confirmationOf(metrics)?.position ?? null,
    acceptedAs: acceptedAs(regression).filter(isOwn),
    laterBuilds: uniq(metrics.flatMap(({ flagged }) => flagged.map(({ build }) => build))),
    size: worst ? sizeOf(worst) : 0,
    recoveredAt: recoveryOf(metrics)?.position ?? null,
  };
}

/** The standing regressions as they are after a stretch, and those that began in it. */
export function followRegressions({ since, runs, runsBefore, standing, drops }: Stretch): Regression[] {
  const isBefore = (run: RunSummary | null): boolean => run !== null && run.position < since;
  const start = runs.filter(isBefore).length;
  const history = new CaseHistory(runs, drops, start);
  const known = standing.flatMap(({ metrics }) => metrics);
  const settled = known.filter(({ recoveredIn }) => isBefore(recoveredIn));
  const open = groupBy(
    known
      .filter(({ recoveredIn }) => !isBefore(recoveredIn))
      .map((each) => ({
        ...each,
        confirmedIn: isBefore(each.confirmedIn) ? each.confirmedIn : null,
        flagged: each.flagged.filter(({ position }) => position < since),
      })),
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
