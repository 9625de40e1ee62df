/** The order that the board can tell by itself: that of numbered builds. */
import { countsFor } from "@/lib/domain/runs/counting";
import type { JudgedRun } from "@/lib/domain/runs/run";

/** A commit's hash within a name, as `git describe` adds it. */
const HASH = /(?<![a-z\d])g?(?=\d*[a-f])[0-9a-f]{7,64}(?![a-z\d])/gi;
const DATE = /(?<!\d)(20\d\d)[-._](\d\d)[-._](\d\d)(?!\d)/;

/**
 * Builds are of one series when their names differ only in their last number or date. 1.2.1 is not between 1.2.0 and
 * 1.3.0, since it is likely to be cut from another branch.
 */
function numbered(build: string | null): { series: string; number: number } | null {
  const bare = (build ?? "").replace(HASH, "#").replace(DATE, "$1$2$3");
  const last = [...bare.matchAll(/\d+/g)].at(-1);
  if (!last || last[0].length > 15) return null;
  return { series: `${bare.slice(0, last.index)}*${bare.slice(last.index + last[0].length)}`, number: Number(last[0]) };
}

/** How far `to` is after `from`. Null where their names do not say. */
export function buildsApart(from: string | null, to: string | null): number | null {
  const [a, b] = [numbered(from), numbered(to)];
  return a && a.series === b?.series ? b.number - a.number : null;
}

export const isEarlier = (build: string | null, than: string | null): boolean => (buildsApart(build, than) ?? 0) > 0;

/** A failure is never set aside on a guess. */
export function mayBeBetween(run: JudgedRun): boolean {
  return countsFor("build", { ...run, excluded: null }) && countsFor("numbers", run) && numbered(run.build) !== null;
}

export interface KnownRange {
  lastGood: string | null;
  firstBad: string | null;
  branch: string;
  firstBadAt: string;
}

/** One that started before the first bad run was an ordinary step of the history, however late it is posted. */
export function liesWithin(run: Pick<JudgedRun, "build" | "branch" | "startedAt">, range: KnownRange): boolean {
  const isLater = run.branch === range.branch && run.startedAt > range.firstBadAt;
  return isLater && isEarlier(range.lastGood, run.build) && isEarlier(run.build, range.firstBad);
}

export function asBisection(run: JudgedRun, firstBad: string): JudgedRun {
  const warning = `By its number, build ${run.build} lies within the regression that began in ${firstBad}. So this run narrows that regression, and counts toward no build or history. To make it count, edit the run and clear bisect.`;
  return { ...run, bisect: firstBad, warnings: [...run.warnings, warning] };
}
