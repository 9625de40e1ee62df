import { memoize, once } from "es-toolkit";
import { asBisection, isEarlier, liesWithin, mayBeBetween } from "@/lib/analysis/bisect/between";
import { refreshSummaries } from "@/lib/services/summaries/summarise";
import { newestBuildsOf, regressionRangesOf, wasTestedBefore } from "@/lib/store/bisect/bisect";
import { familyOf, type RunToWrite } from "@/lib/store/runs/rows";
import { storable } from "@/lib/util/text";

/**
 * Marks a run as part of a bisection if its build lies within a regression, by its number. An ordinary run is of the
 * newest build, and all that are `expected` share the one look-up which shows that.
 */
export function bisectionMarker(expected: RunToWrite[] = []): (run: RunToWrite) => Promise<RunToWrite> {
  const families = new Set(
    expected
      .map(({ judged }) => judged)
      .filter(mayBeBetween)
      .map(familyOf),
  );
  const ofExpected = once(() => newestBuildsOf([...families]));
  const newestOf = memoize(async (family: string) =>
    (await (families.has(family) ? ofExpected() : newestBuildsOf([family]))).get(storable(family)),
  );
  const rangesOf = memoize(regressionRangesOf, { getCacheKey: familyOf });
  const refresh = once(refreshSummaries);
  return async (given) => {
    const run = given.judged;
    const newest = mayBeBetween(run) ? await newestOf(familyOf(run)) : undefined;
    if (!newest || newest.build === run.build || isEarlier(newest.build, run.build)) return given;
    // The regression may have begun with the post before this one.
    if (isEarlier(run.build, newest.build) && newest.startedAt < new Date(run.startedAt)) await refresh();
    const range = (await rangesOf(run)).find((each) => liesWithin(run, each));
    // A build that the history has already stands in its place there, and another run of it is a repeat.
    if (!range?.firstBad || (await wasTestedBefore(run, range.firstBadAt))) return given;
    return { ...given, judged: asBisection(run, range.firstBad) };
  };
}

export async function withBisections(runs: RunToWrite[]): Promise<RunToWrite[]> {
  const mark = bisectionMarker(runs);
  const marked: RunToWrite[] = [];
  for (const run of runs) marked.push(await mark(run));
  return marked;
}
