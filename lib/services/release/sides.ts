import { HISTORY_WINDOW } from "@/lib/analysis/regressions/detector/reference";
import { referencesOn, windowsFor } from "@/lib/analysis/release/branch-references";
import type { SideRuns } from "@/lib/analysis/release/compare";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import { type CompareQuery, parseRef, type RefKind, type Side } from "@/lib/domain/release/comparison";
import { type Branch, partAgainst } from "@/lib/domain/release/own-branch";
import type { PlannedTests } from "@/lib/domain/release/plans";
import { roleOfBranch } from "@/lib/domain/runs/branches";
import { findBaseline } from "@/lib/store/release/baselines";
import { branchHistory, hasRunsOn } from "@/lib/store/release/branch-history";
import { countExcluded, runsWithIds, scoresOfRuns } from "@/lib/store/release/runs";
import { readSettings } from "@/lib/store/settings/settings";
import { plural } from "@/lib/util/display";
import { orNotFound, Problem } from "@/lib/util/problem";
import { type ChoosePart, readBuild } from "./builds";
import { inCurrentCases } from "./merged-cases";

type LoadedSide = SideRuns & { planned?: PlannedTests };
type Loaded = Omit<LoadedSide, "side"> & Pick<Side, "name" | "revision" | "build">;

async function loadBaseline(given: string): Promise<Loaded> {
  const [, name = given, revision] = /^(.+)@(\d{1,9})$/s.exec(given) ?? [];
  const found = await findBaseline(name, revision === undefined ? undefined : Number(revision));
  const baseline = orNotFound(found, `baseline ${given}`);
  const excluded = await countExcluded(baseline.runs.map(({ id }) => id));
  const note = `${plural(excluded, "run")} of baseline ${name} ${excluded === 1 ? "was" : "were"} excluded after it was frozen. Only a revision changes a baseline`;
  return {
    name,
    revision: baseline.revision,
    build: baseline.build,
    runs: await inCurrentCases([...baseline.runs, ...baseline.leftOut]),
    notes: excluded > 0 ? [note] : [],
  };
}

async function loadRun(id: string): Promise<Loaded> {
  const run = orNotFound((await runsWithIds([id]))[0], `run ${id}`);
  const counted = run.excluded === null;
  const notes = counted ? [] : [`Run ${id} is excluded: ${run.excluded}`];
  return { name: id, revision: null, build: run.build, runs: counted ? [run] : [], notes };
}

async function loadBuild(name: string, choose?: ChoosePart): Promise<Loaded> {
  return { name, revision: null, build: name, ...(await readBuild(name, choose)) };
}

async function loadBranch(name: string, branch: Branch, head: ReleaseRun[]): Promise<Loaded> {
  if (!(await hasRunsOn(branch)))
    throw new Problem(404, `There is no run on branch ${name}, so it cannot be a base. Post a result from it first.`);
  const history = await branchHistory(branch, windowsFor(branch, head), HISTORY_WINDOW);
  const { runs, notes } = referencesOn(name, history, head);
  const scores = await scoresOfRuns(runs.filter(({ gatedScore }) => gatedScore).map(({ id }) => id));
  const scored = runs.map((run) => ({ ...run, scores: scores.get(run.id) ?? [] }));
  return { name, revision: null, build: null, runs: scored, notes };
}

function asSide(kind: RefKind, { name, revision, build, ...loaded }: Loaded, given = name): LoadedSide {
  return { side: { ref: `${kind}:${given}`, kind, name, revision, build, runs: loaded.runs.length }, ...loaded };
}

/** A build is only a name, so one that posted nothing is a side with no runs. */
async function loadSide(ref: string, choose?: ChoosePart): Promise<LoadedSide> {
  const { kind, name } = parseRef(ref);
  const loading = kind === "baseline" ? loadBaseline(name) : kind === "run" ? loadRun(name) : loadBuild(name, choose);
  return asSide(kind, await loading, name);
}

export async function loadSides(query: CompareQuery): Promise<Record<"base" | "head", LoadedSide>> {
  const { kind, name } = parseRef(query.base);
  if (kind === "branch") {
    const { branches } = await readSettings();
    const named = (branch: string): Branch => ({ branch, branchRole: roleOfBranch(branch, branches) });
    const [base, wanted] = [named(name), query.headBranch ? named(query.headBranch) : null];
    const head = await loadSide(query.head, (runs, plans) => partAgainst(base, wanted, runs, plans));
    return { base: asSide(kind, await loadBranch(name, base, head.runs)), head };
  }
  if (query.headBranch) throw new Problem(422, "headBranch is only for a base that is a branch, such as branch:main.");
  const [base, head] = [await loadSide(query.base), await loadSide(query.head)];
  if (kind === "build" && base.runs.length === 0)
    throw new Problem(404, `There is no run of build ${name}, so it cannot be a base.`);
  return { base, head };
}
