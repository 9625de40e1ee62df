import { sumBy, uniqBy } from "es-toolkit";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import type { Overview } from "@/lib/domain/overview/overview";
import { BRANCH_ROLES, type BranchRole } from "@/lib/domain/runs/branches";
import { paramsOf, type RunFilter } from "@/lib/domain/runs/filters";
import type { Verdict } from "@/lib/domain/runs/run";
import { toRow } from "@/lib/services/runs/runs";
import {
  buildsWithGaps,
  latestOnEachHardware,
  talliesOf,
  troubledRunsIn,
  unresolvedFailures,
} from "@/lib/store/overview/overview";
import { formatDate } from "@/lib/util/display";

const MOST_LISTED = 100;

interface Latest {
  hardware: string | null;
  build: string | null;
  branch: string;
  role: BranchRole;
  firstAt: Date;
}

const rank = (role: BranchRole): number => BRANCH_ROLES.indexOf(role);

/** Runs with no build are grouped by their day, and are the latest only if no run of the latest build came after. */
async function latestBuilds(): Promise<Latest[]> {
  const all = (await latestOnEachHardware()).flatMap((row): Latest[] => {
    const { hardware, name, branch, branchRole, firstAt, lastAt, runAt, runBranch, runRole } = row;
    const named = branch && branchRole && firstAt && { hardware, build: name, branch, role: branchRole, firstAt };
    const unnamed = runBranch &&
      runRole &&
      runAt && { hardware, build: null, branch: runBranch, role: runRole, firstAt: runAt };
    if (!named || !unnamed) return [named || unnamed || []].flat();
    return [(rank(unnamed.role) - rank(named.role) || Number(lastAt) - Number(runAt)) < 0 ? unnamed : named];
  });
  return all.sort((a, b) => compareHardware(a.hardware, b.hardware));
}

/** The counts and their links come from this one filter, so they cannot disagree. */
function filterOf({ hardware, build, branch, role, firstAt }: Latest): RunFilter {
  return {
    ...(hardware && { hardware }),
    ...(build ? { build } : { from: `${formatDate(+firstAt)}T00:00:00Z` }),
    ...(role === "main" ? { branchRole: role } : { branch }),
    without: [!hardware && "hardware", !build && "build"].filter(Boolean).join() || undefined,
    countsFor: "tally",
  };
}

/** The gaps that no later build's results on that hardware have closed, the latest for each hardware. */
async function gapsAfter(latest: Latest[]): Promise<Overview["gaps"]> {
  const gaps = (await buildsWithGaps(MOST_LISTED)).flatMap(({ name, branchRole, firstAt, gaps }) =>
    gaps.flatMap((gap) => {
      const own = latest.filter(({ hardware }) => hardware === (gap.hardware ?? hardware));
      const isOutdated = own.some((each) => each.build !== name && Number(each.firstAt) > Number(firstAt));
      const isAside = latest.some(({ role }) => rank(role) < rank(branchRole));
      return isOutdated || isAside ? [] : { build: name, ...gap };
    }),
  );
  return uniqBy(gaps, ({ hardware }) => hardware);
}

export async function overview(): Promise<Overview> {
  const latest = await latestBuilds();
  const filters = latest.map(filterOf);
  const [tallies, troubled, unresolved, gaps] = await Promise.all([
    talliesOf(filters),
    troubledRunsIn(filters, MOST_LISTED),
    unresolvedFailures(filters, MOST_LISTED),
    gapsAfter(latest),
  ]);
  return {
    latest: latest.map((each, at) => {
      const own = tallies.filter(({ place }) => place === at);
      const runs = (verdict: Verdict): number => own.find((tally) => tally.verdict === verdict)?.runs ?? 0;
      return {
        hardware: each.hardware,
        build: each.build,
        branch: each.branch,
        startedAt: new Date(Math.max(+each.firstAt, ...own.map(({ lastAt }) => +lastAt))).toISOString(),
        counts: { pass: runs("pass"), fail: runs("fail"), invalid: runs("invalid"), unjudged: runs("unjudged") },
        regressed: sumBy(own, ({ regressed }) => regressed),
        filter: paramsOf(filterOf(each)),
      };
    }),
    gaps,
    attention: troubled.map(toRow),
    earlier: unresolved.runs.map(toRow),
    unresolved: unresolved.total,
  };
}
