import type { SideRuns } from "@/lib/analysis/release/compare";
import { parseRef, type RefKind, type Side } from "@/lib/domain/release/comparison";
import type { PlannedTests } from "@/lib/domain/release/plans";
import { findBaseline } from "@/lib/store/release/baselines";
import { countExcluded, runsWithIds } from "@/lib/store/release/runs";
import { plural } from "@/lib/util/display";
import { orNotFound } from "@/lib/util/problem";
import { readBuild } from "./builds";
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

async function loadBuild(name: string): Promise<Loaded> {
  return { name, revision: null, build: name, ...(await readBuild(name)) };
}

const LOADERS: Record<RefKind, (name: string) => Promise<Loaded>> = {
  baseline: loadBaseline,
  run: loadRun,
  build: loadBuild,
};

/** A build is only a name, so one that posted nothing is a side with no runs. */
export async function loadSide(ref: string): Promise<LoadedSide> {
  const { kind, name } = parseRef(ref);
  const { runs, notes, planned, ...named } = await LOADERS[kind](name);
  return { side: { ref: `${kind}:${name}`, kind, ...named, runs: runs.length }, runs, notes, planned };
}
