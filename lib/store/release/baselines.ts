import type { BaselineRow, ReleaseRun } from "@/lib/domain/release/baselines";
import { roleOfBranch } from "@/lib/domain/runs/branches";
import { positionOf } from "@/lib/domain/runs/position";
import { type Db, db, fromJson, toJson } from "@/lib/store/db";
import { readSettings } from "@/lib/store/settings/settings";
import { groupBy } from "@/lib/util/collections";
import { scoresOfRuns } from "./runs";

export interface StoredBaseline extends BaselineRow {
  runs: ReleaseRun[];
  leftOut: ReleaseRun[];
}

const ROW = { name: true, revision: true, build: true, author: true, note: true, createdAt: true, summary: true };

function toRow({
  createdAt,
  summary,
  ...row
}: Omit<BaselineRow, "createdAt" | "summary"> & { createdAt: Date; summary: unknown }): BaselineRow {
  return { ...row, createdAt: createdAt.toISOString(), summary: fromJson(summary) };
}

/** Each at its latest revision. The first is the current one: revising an old baseline does not make it so. */
export async function listBaselines(): Promise<BaselineRow[]> {
  const rows = await db().baselineRevision.findMany({
    select: ROW,
    orderBy: [{ createdAt: "asc" }, { revision: "asc" }],
  });
  return [...groupBy(rows, ({ name }) => name).values()]
    .flatMap((revisions) => revisions.slice(-1).map(toRow))
    .reverse();
}

export async function baselineRevisions(name: string): Promise<BaselineRow[]> {
  return (await db().baselineRevision.findMany({ select: ROW, where: { name }, orderBy: { revision: "desc" } })).map(
    toRow,
  );
}

type AddedSince = "scores" | "position" | "branchRole";
type StoredRun = Omit<ReleaseRun, AddedSince> & Partial<Pick<ReleaseRun, AddedSince>>;

const isComplete = (run: StoredRun): run is ReleaseRun => Boolean(run.scores && run.position && run.branchRole);

/** A baseline from before schema 006 froze only the gated score, so the others are read from its runs. */
async function completed(runs: StoredRun[]): Promise<ReleaseRun[]> {
  if (runs.every(isComplete)) return runs;
  const [scores, { branches }] = [await scoresOfRuns(runs.map(({ id }) => id)), await readSettings()];
  return runs.map((run) => ({
    scores: scores.get(run.id) ?? [],
    position: positionOf(run.startedAt),
    branchRole: roleOfBranch(run.branch, branches),
    ...run,
  }));
}

export async function findBaseline(name: string, revision?: number): Promise<StoredBaseline | null> {
  const found = await db().baselineRevision.findFirst({ where: { name, revision }, orderBy: { revision: "desc" } });
  if (!found) return null;
  const { runs, leftOut, ...row } = found;
  return { ...toRow(row), runs: await completed(fromJson(runs)), leftOut: await completed(fromJson(leftOut)) };
}

/** False if that revision exists already. */
export async function insertBaseline(
  tx: Db,
  { runs, leftOut, summary, ...row }: Omit<StoredBaseline, "createdAt">,
): Promise<boolean> {
  const data = { ...row, summary: toJson(summary), runs: toJson(runs), leftOut: toJson(leftOut) };
  return (await tx.baselineRevision.createMany({ data, skipDuplicates: true })).count > 0;
}
