/** The queue of cases and builds whose summaries are out of date. */
import { type Db, db, lock, type Sql, sql } from "@/lib/store/db";

export interface ChangedCase {
  caseId: string;
  since: Date;
}

export const changedTable = (cases: ChangedCase[]): Sql =>
  sql`(SELECT "caseId" AS case_id, since FROM jsonb_to_recordset(${JSON.stringify(cases)}::jsonb) AS given("caseId" text, since timestamp)) changed`;

/** The statement that queues the cases and builds of some runs. */
export function noteChanges(runs: Sql): Sql {
  return sql`
    INSERT INTO "Change" ("caseId", build, since)
    SELECT "caseId", build, min("startedAt") FROM ${runs} runs
    GROUP BY GROUPING SETS ("caseId", build) HAVING coalesce("caseId", build) IS NOT NULL`;
}

export async function lastChange(): Promise<bigint | null> {
  const [row] = await db().$queryRaw<{ id: bigint | null }[]>`SELECT max(id) AS id FROM "Change"`;
  return row?.id ?? null;
}

/** One summariser works at a time. A write that it does not see leaves a row of its own for the next. */
export function lockSummaries(tx: Db): Promise<void> {
  return lock(tx, ["summaries"]);
}

export function takeChangedCases(tx: Db, upTo: bigint, limit: number): Promise<ChangedCase[]> {
  return tx.$queryRaw<ChangedCase[]>`
    WITH taken AS (
      DELETE FROM "Change" WHERE "caseId" IN (SELECT DISTINCT "caseId" FROM "Change" WHERE id <= ${upTo} AND "caseId" IS NOT NULL LIMIT ${limit})
      RETURNING "caseId", since)
    SELECT "caseId", min(since) AS since FROM taken GROUP BY 1`;
}

export async function takeChangedBuilds(tx: Db, upTo: bigint, limit: number): Promise<string[]> {
  const rows = await tx.$queryRaw<{ build: string }[]>`
    WITH taken AS (
      DELETE FROM "Change" WHERE build IN (SELECT DISTINCT build FROM "Change" WHERE id <= ${upTo} AND build IS NOT NULL LIMIT ${limit})
      RETURNING build)
    SELECT DISTINCT build FROM taken`;
  return rows.map(({ build }) => build);
}
