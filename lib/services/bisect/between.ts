import { memoize, once } from "es-toolkit";
import { isEarlier, liesWithin, mayBeBetween } from "@/lib/analysis/bisect/between";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { refreshSummaries } from "@/lib/services/summaries/summarise";
import { newestBuildOf, regressionRangesOf, wasTestedBefore } from "@/lib/store/bisect/bisect";
import { familyOf } from "@/lib/store/runs/rows";

/**
 * Gives the first bad build of the regression that a run's build lies within, by its number. An ordinary post is of the
 * newest build, and costs one look-up.
 */
export function regressionFinder(): (run: JudgedRun) => Promise<string | null> {
  const newestOf = memoize(newestBuildOf, { getCacheKey: familyOf });
  const rangesOf = memoize(regressionRangesOf, { getCacheKey: familyOf });
  const refresh = once(refreshSummaries);
  return async (run) => {
    const newest = mayBeBetween(run) ? await newestOf(run) : undefined;
    if (!newest || newest.build === run.build || isEarlier(newest.build, run.build)) return null;
    // The regression may have begun with the post before this one.
    if (isEarlier(run.build, newest.build) && newest.startedAt < new Date(run.startedAt)) await refresh();
    const range = (await rangesOf(run)).find((each) => liesWithin(run, each));
    // A build that the history has already stands in its place there, and another run of it is a repeat.
    return range && !(await wasTestedBefore(run, range.firstBadAt)) ? range.firstBad : null;
  };
}
