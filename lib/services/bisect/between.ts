import { memoize, once } from "es-toolkit";
import { asBisection, isEarlier, liesWithin, mayBeBetween } from "@/lib/analysis/bisect/between";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { refreshSummaries } from "@/lib/services/summaries/summarise";
import { newestBuildsOf, regressionRangesOf, wasTestedBefore } from "@/lib/store/bisect/bisect";
import { familyOf, type RunToWrite } from "@/lib/store/runs/rows";
import { storable } from "@/lib/util/text";

/**
 * Gives the first bad build of the regression that a run's build lies within, by its number. An ordinary run is of the
 * newest build, and all that are `expected` share the one look-up which shows that.
 */
function regressionFinder(expected: JudgedRun[]): (run: JudgedRun) => Promise<string | null> {
  const families = new Set(expected.filter(mayBeBetween).map(familyOf));
  const ofExpected = once(() => newestBuildsOf([...families]));
  const newestOf = memoize(async (family: string) =>
    (await (families.has(family) ? ofExpected() : newestBuildsOf([family]))).get(storable(family)),
  );
  const rangesOf = memoize(regressionRangesOf, { getCacheKey: familyOf });
  const refresh = once(refreshSummaries);
  return async (run) => {
    const newest = mayBeBetween(run) ? await newestOf(familyOf(run)) : undefined;
    if (!newest || newest.build === run.build || isEarlier(newest.build, run.build)) return null;
    // The regression may have begun with the post before this one.
    if (isEarlier(run.build, newest.build) && newest.startedAt < new Date(run.startedAt)) await refresh();
    const range = (await rangesOf(run)).find((each) => liesWithin(run, each));
    // A build that the history has already stands in its place there, and another run of it is a repeat.
    return range && !(await wasTestedBefore(run, range.firstBadAt)) ? range.firstBad : null;
  };
}

/** Gives a run as part of a bisection if its build lies within a regression, and otherwise as it is. */
export function bisectionMarker(expected: RunToWrite[] = []): (run: RunToWrite) => Promise<RunToWrite> {
  const around = regressionFinder(expected.map(({ judged }) => judged));
  return async (run) => {
    const firstBad = await around(run.judged);
    return firstBad ? { ...run, judged: asBisection(run.judged, firstBad) } : run;
  };
}

export async function withBisections(runs: RunToWrite[]): Promise<RunToWrite[]> {
  const [mark, marked]: [ReturnType<typeof bisectionMarker>, RunToWrite[]] = [bisectionMarker(runs), []];
  for (const run of runs) marked.push(await mark(run));
  return marked;
}
