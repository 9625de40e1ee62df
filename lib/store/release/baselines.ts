import type { BaselineRow } from "@/lib/domain/release/baselines";
import type { RunSummary } from "@/lib/domain/runs/run";
import { type Db, db, fromJson, toJson } from "@/lib/store/db";
import { groupBy } from "@/lib/util/collections";

export interface StoredBaseline extends BaselineRow {
  runs: RunSummary[];
  leftOut: RunSummary[];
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

export async function findBaseline(name: string, revision?: number): Promise<StoredBaseline | null> {
  const found = await db().baselineRevision.findFirst({ where: { name, revision }, orderBy: { revision: "desc" } });
  if (!found) return null;
  const { runs, leftOut, ...row } = found;
  return { ...toRow(row), runs: fromJson(runs), leftOut: fromJson(leftOut) };
}

/** False if that revision exists already. */
export async function insertBaseline(
  tx: Db,
  { runs, leftOut, summary, ...row }: Omit<StoredBaseline, "createdAt">,
): Promise<boolean> {
  const data = { ...row, summary: toJson(summary), runs: toJson(runs), leftOut: toJson(leftOut) };
  return (await tx.baselineRevision.createMany({ data, skipDuplicates: true })).count > 0;
}
