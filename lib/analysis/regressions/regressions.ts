import { sortBy, uniq } from "es-toolkit";
import type { MetricRegression, Regression, RegressionRank, Stretch } from "@/lib/domain/regressions/regression";
import type { RunSummary } from "@/lib/domain/runs/run";
import { groupBy, isPresent } from "@/lib/util/collections";
import { formatDate } from "@/lib/util/display";
import { metricRegressionsOf } from "./metric-regressions";

/** The change, in multiples of its noise limit. */
export function sizeOf({ judgement }: MetricRegression): number {
  return Math.abs(judgement.change ?? 0) / (judgement.limit || 1);
}

/** The run by which every metric was back. */
export function recoveryOf(episodes: MetricRegression[]): RunSummary | undefined {
  const runs = episodes.map(({ recoveredIn }) => recoveredIn);
  return runs.every(isPresent) ? sortBy(runs, ["position"]).at(-1) : undefined;
}

export function rankOf({ firstBad, episodes }: Regression): RegressionRank {
  return {
    onset: firstBad.build ?? formatDate(firstBad.startedAt),
    size: Math.max(...episodes.map(sizeOf)),
    recoveredAt: recoveryOf(episodes)?.position ?? null,
  };
}

/** The standing regressions as they are after a stretch, and those that began in it. */
export function followRegressions({ since, runs: all, usableBefore, standing }: Stretch): Regression[] {
  const isBefore = (run: RunSummary | null): boolean => run !== null && run.position < since;
  const runs = all.filter((run) => !isBefore(run));
  const known = standing.flatMap(({ episodes }) => episodes);
  const earlier = {
    runs: all.filter(isBefore),
    // A recovery inside the stretch may no longer hold.
    standing: known.filter(({ recoveredIn }) => !isBefore(recoveredIn)).map((each) => ({ ...each, recoveredIn: null })),
  };
  const flagged = runs.flatMap((run) => run.judgements.filter(({ status }) => status === "regressed"));
  const episodes = uniq([...earlier.standing, ...flagged].map(({ metric }) => metric)).flatMap((metric) =>
    metricRegressionsOf(runs, metric, (run) => run.judgements.find((each) => each.metric === metric), earlier),
  );
  const places = new Map([
    ...standing.map(({ firstBad, runsBefore }) => [firstBad.id, runsBefore] as const),
    ...runs.map((run, index) => [run.id, usableBefore + index] as const),
  ]);
  const settled = known.filter(({ recoveredIn }) => isBefore(recoveredIn));
  return [...groupBy([...settled, ...episodes], ({ firstBad }) => firstBad)].map(([firstBad, own]) => ({
    firstBad,
    episodes: own.sort((a, b) => firstBad.judgements.indexOf(a.judgement) - firstBad.judgements.indexOf(b.judgement)),
    runsBefore: places.get(firstBad.id) ?? usableBefore,
  }));
}
