import { sortBy } from "es-toolkit";
import { bisectionOf } from "@/lib/analysis/bisect/narrow";
import { rankOf } from "@/lib/analysis/regressions/regressions";
import { groupWithId } from "@/lib/analysis/regressions/triage";
import type { Bisection } from "@/lib/domain/bisect/bisection";
import { isSameCommit } from "@/lib/domain/bisect/commits";
import type { RegressionGroup } from "@/lib/domain/regressions/regression";
import type { TriageItem } from "@/lib/domain/regressions/trends";
import { bisectNames, bisectRuns } from "@/lib/store/bisect/bisect";
import { groupsWithCases, movedBuilds, regressionGroups } from "@/lib/store/regressions/triage";
import { readSettings } from "@/lib/store/settings/settings";
import { groupBy } from "@/lib/util/collections";
import { Problem } from "@/lib/util/problem";

/** A regression is named by its id, or by its first bad build. */
async function namer(groups: RegressionGroup[]): Promise<(name: string) => string | undefined> {
  const moved = await movedBuilds({});
  return (name) =>
    (groups.find(({ firstBadBuild }) => isSameCommit(firstBadBuild, name)) ?? groupWithId(name, groups, moved))
      ?.firstBadBuild;
}

async function bisectionIn(build: string, groups: RegressionGroup[], names: string[]): Promise<Bisection | null> {
  const own = groups.filter(({ firstBadBuild }) => firstBadBuild === build);
  const regressions = (await groupsWithCases(own, {})).flatMap((group) => group.regressions);
  // Not by state, so that accepting one case does not move the ends that commits were counted from.
  const [worst, ...others] = sortBy(regressions, [(each) => -rankOf(each).size, ({ firstBad }) => firstBad.id]);
  if (!worst) return null;
  return bisectionOf(build, [worst, ...others], await bisectRuns(names), (await readSettings()).general.repositoryUrl);
}

export async function bisection(name: string): Promise<Bisection> {
  const groups = await regressionGroups({});
  const buildOf = await namer(groups);
  const build = buildOf(name);
  const names = (await bisectNames()).filter((each) => buildOf(each) === build);
  const found = build === undefined ? null : await bisectionIn(build, groups, names);
  if (found) return found;
  throw new Problem(404, `There is no regression with the id or first bad build ${name}. Trends lists them.`);
}

export async function withNarrowedRanges(items: TriageItem[]): Promise<TriageItem[]> {
  const names = await bisectNames();
  if (names.length === 0) return items;
  const groups = await regressionGroups({});
  const buildOf = await namer(groups);
  const namesByBuild = groupBy(names, buildOf);
  const narrowed: TriageItem[] = [];
  for (const item of items) {
    const build = buildOf(item.id);
    const own = namesByBuild.get(build);
    narrowed.push({ ...item, narrowed: (build && own && (await bisectionIn(build, groups, own))?.narrowed) || null });
  }
  return narrowed;
}
