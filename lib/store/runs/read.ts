import { inBatches, isPresent, pick } from "@/lib/domain/collections";
import { CASE_FIELDS } from "@/lib/domain/fields";
import type { CaseFields } from "@/lib/domain/run";
import { storable } from "@/lib/domain/text";
import type { Timeline } from "@/lib/domain/timeline";
import { type Db, db, empty, sql } from "@/lib/store/db";
import {
  FULL_COLUMNS,
  type FullRow,
  RECORD_COLUMNS,
  type RecordRow,
  type RunRecord,
  type StoredRun,
  toRecord,
  toRun,
} from "./rows";

/** In the order asked for. */
export async function runsWithIds(ids: string[]): Promise<StoredRun[]> {
  const byId = new Map<string, FullRow>();
  for (const batch of inBatches(ids, 500)) {
    for (const row of await db().$queryRaw<
      FullRow[]
    >`SELECT ${FULL_COLUMNS} FROM "Run" WHERE id = ANY(${batch}::text[])`)
      byId.set(row.id, row);
  }
  return ids
    .map((id) => byId.get(id))
    .filter(isPresent)
    .map(toRun);
}

export async function timelineOf(id: string): Promise<{ timeline: Timeline | null } | undefined> {
  return (await db().$queryRaw<{ timeline: Timeline | null }[]>`SELECT timeline FROM "Run" WHERE id = ${id}`)[0];
}

export type RecordScope = { id: string } | { uploadId: string } | { modelKey: string; afterId: string };

/** Inside a transaction the rows are locked until it ends. */
export async function runRecords(scope: RecordScope, tx?: Db): Promise<RunRecord[]> {
  const where =
    "id" in scope
      ? sql`id = ${scope.id}`
      : "uploadId" in scope
        ? sql`"uploadId" = ${scope.uploadId}`
        : sql`"modelKey" = ${scope.modelKey} AND id > ${scope.afterId} ORDER BY id LIMIT 200`;
  return (
    await (tx ?? db()).$queryRaw<
      RecordRow[]
    >`SELECT ${RECORD_COLUMNS} FROM "Run" WHERE ${where}${tx ? sql` FOR UPDATE` : empty}`
  ).map(toRecord);
}

/** The cases that a test has lately had on this hardware, latest first. */
export async function casesSeenFor(test: string, hardware: string | null): Promise<CaseFields[]> {
  const rows = await db().$queryRaw<{ brief: CaseFields }[]>`
    SELECT brief FROM "Run" WHERE "testKey" = ${storable(test)} AND ${hardware === null ? sql`hardware IS NULL` : sql`hardware = ${hardware}`} AND "namesCase"
    ORDER BY "startedAt" DESC LIMIT 40`;
  return rows.map(({ brief }) => pick(brief, CASE_FIELDS));
}
