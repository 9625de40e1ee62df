import { uniq, uniqBy } from "es-toolkit";
import { pageOf, readPage } from "@/lib/domain/api/paging";
import type { List } from "@/lib/domain/api/queries";
import type { Build, BuildQuery, ReleaseRun } from "@/lib/domain/release/baselines";
import { type OnBranch, ownPartOf, type Part } from "@/lib/domain/release/own-branch";
import type { PlannedTests } from "@/lib/domain/release/plans";
import { roleOfBranch } from "@/lib/domain/runs/branches";
import { plannedRowsOf } from "@/lib/store/release/plans";
import { branchesOfBuild, runsOfBuild } from "@/lib/store/release/runs";
import { readSettings } from "@/lib/store/settings/settings";
import { buildsFrom } from "@/lib/store/summaries/builds";
import { formatCount, plural } from "@/lib/util/display";
import { compareNaturally, listInWords } from "@/lib/util/text";

/** Newest first. */
export const allBuilds = (): Promise<Build[]> => buildsFrom(0, 2 ** 31 - 1);

export async function listBuilds({ branchRole, ...page }: BuildQuery): Promise<List<Build>> {
  if (!branchRole) return readPage(page, buildsFrom);
  const roles = branchRole.split(",");
  return pageOf(
    (await allBuilds()).filter((build) => roles.includes(build.branchRole)),
    page,
  );
}

export type ChoosePart = <Run extends OnBranch, Plan extends OnBranch>(runs: Run[], plans: Plan[]) => Part<Run, Plan>;

async function ownPartAmong<Run extends OnBranch>(
  build: string,
  posted: Run[],
  choose: ChoosePart = ownPartOf,
): Promise<{ runs: Run[]; planned: PlannedTests; gaps?: string[] }> {
  const { branches } = await readSettings();
  const rows = (await plannedRowsOf(build)).map((row) => ({
    ...row,
    branchRole: row.branch ? roleOfBranch(row.branch, branches) : ("main" as const),
    startedAt: (row.plannedAt ?? new Date(0)).toISOString(),
  }));
  const { runs, plans, gaps } = choose(posted, rows);
  const all = uniqBy(plans, ({ testKey, hardware }) => `${hardware}\n${testKey}`).map(({ testKey, hardware }) => ({
    test: testKey,
    hardware: hardware || null,
  }));
  const emptySelections = all.filter(({ test }) => !test).map(({ hardware }) => hardware);
  return { runs, gaps, planned: { build, tests: all.filter(({ test }) => test), emptySelections } };
}

export async function plannedTestsOf(build: string): Promise<PlannedTests> {
  return (await ownPartAmong(build, await branchesOfBuild(build))).planned;
}

function describeLeftOut(build: string, runs: ReleaseRun[]): string {
  const branches = uniq(runs.map(({ branch }) => branch)).sort(compareNaturally);
  const failed = runs.filter(({ verdict }) => verdict === "fail").length;
  const where = `${branches.length > 1 ? "branches" : "branch"} ${listInWords(branches)}`;
  const failures = failed > 0 ? `, of which ${formatCount(failed)} failed` : "";
  return `Left out of build ${build}: ${plural(runs.length, "run")} on ${where}${failures}`;
}

/** What a build ran and planned on its own branch, with a note on the runs that only share its name. */
export async function readBuild(
  build: string,
  choose?: ChoosePart,
): Promise<{ runs: ReleaseRun[]; planned: PlannedTests; notes: string[]; gaps?: string[] }> {
  const posted = await runsOfBuild(build);
  const { runs, planned, gaps } = await ownPartAmong(build, posted, choose);
  const own = new Set(runs);
  const others = posted.filter((run) => !own.has(run));
  return { runs, planned, gaps, notes: others.length > 0 ? [describeLeftOut(build, others)] : [] };
}
