import { inBatches, isPresent, pick } from "@/lib/domain/collections";
import { CASE_FIELDS } from "@/lib/domain/fields";
import type { CaseFields } from "@/lib/domain/run";
import { storable } from "@/lib/domain/text";
import type { Timeline } from "@/lib/domain/timeline";
import { type Db, db, sql } from "@/lib/store/db";
import {
  FULL_COLUMNS,
  type FullRow,
  RECORD_COLUMNS,
  type RecordRow,
  type RunRecord,
  type StoredRun,
  toRecord,
  toRun,
  VERSION,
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

export type RecordScope =
  | { ids: string[] }
  | { uploadId: string }
  /** A page of a model's runs. */
  | { modelKey: string; namesCase: boolean; afterId: string };

export async function runRecords(scope: RecordScope): Promise<RunRecord[]> {
  const where =
    "ids" in scope
      ? sql`id = ANY(${scope.ids}::text[])`
      : "uploadId" in scope
        ? sql`"uploadId" = ${scope.uploadId}`
        : sql`"modelKey" = ${scope.modelKey} AND "namesCase" = ${scope.namesCase} AND id > ${scope.afterId} ORDER BY id LIMIT 200`;
  return (await db().$queryRaw<RecordRow[]>`SELECT ${RECORD_COLUMNS} FROM "Run" WHERE ${where}`).map(toRecord);
}

/** Whether these runs are still as they were read. With their families locked, they then stay so. */
export async function areCurrent(tx: Db, records: RunRecord[]): Promise<boolean> {
  const rows = await tx.$queryRaw<Pick<RunRecord, "id" | "version">[]>`
    SELECT id, ${VERSION} FROM "Run" WHERE id = ANY(${records.map(({ id }) => id)}::text[])`;
  const versions = new Map(rows.map(({ id, version }) => [id, version]));
  return records.every(({ id, version }) => versions.get(id) === version);
}

/** The cases that a test has lately had on this hardware, latest first. */
export async function casesSeenFor(test: string, hardware: string | null): Promise<CaseFields[]> {
  const rows = await db().$queryRaw<{ brief: CaseFields }[]>`
    SELECT brief FROM "Run" WHERE "testKey" = ${storable(test)} AND ${hardware === null ? sql`hardware IS NULL` : sql`hardware = ${hardware}`} AND "namesCase"
    ORDER BY "startedAt" DESC LIMIT 40`;
  return rows.map(({ brief }) => pick(brief, CASE_FIELDS));
}
