/** The runs that comparisons, baselines and waivers look at. */

import type { CaseFields, RunSummary } from "@/lib/domain/runs/run";
import { db, type Sql, sql } from "@/lib/store/db";
import { COUNTED, LEGACY_COLUMNS } from "@/lib/store/runs/legacy";
import { type SummaryRow, toSummary } from "@/lib/store/runs/rows";

async function summariesWhere(condition: Sql): Promise<RunSummary[]> {
  const rows = await db().$queryRaw<
    SummaryRow[]
  >`SELECT ${LEGACY_COLUMNS}, "peerNoise", noise FROM "Run" WHERE ${condition}`;
  return rows.map(toSummary);
}

export function runsOfBuild(build: string): Promise<RunSummary[]> {
  return summariesWhere(sql`build = ${build} AND ${COUNTED}`);
}

export function summariesWithIds(ids: string[]): Promise<RunSummary[]> {
  return summariesWhere(sql`id = ANY(${ids}::text[])`);
}

export function lastRunsOfTests(tests: string[]): Promise<RunSummary[]> {
  return summariesWhere(sql`id = ANY(ARRAY(
    SELECT latest.id FROM unnest(${tests}::text[]) wanted,
    LATERAL (SELECT id FROM "Run" WHERE "testKey" = wanted AND "namesCase" ORDER BY "startedAt" DESC LIMIT 1) latest))`);
}

/** The latest counted run of each of these cases, and of each case of these tests or of any test under them. */
export async function latestRunsIn(
  caseIds: string[],
  tests: string[],
): Promise<(RunSummary & { receivedAt: string })[]> {
  const rows = await db().$queryRaw<(SummaryRow & { receivedAt: Date })[]>`
    WITH wanted AS (
      SELECT unnest(${caseIds}::text[]) AS case_id
      UNION SELECT id FROM "CaseSummary", unnest(tests) test WHERE ${tests.length > 0} AND test ^@ ANY(${tests}::text[]))
    SELECT latest.* FROM wanted, LATERAL (
      SELECT ${LEGACY_COLUMNS}, "receivedAt" FROM "Run" WHERE "caseId" = case_id AND ${COUNTED} ORDER BY "startedAt" DESC, id DESC LIMIT 1) latest`;
  return rows.map((row) => ({ ...toSummary(row), receivedAt: row.receivedAt.toISOString() }));
}

export function countExcluded(ids: string[]): Promise<number> {
  return db().$queryRaw<{ count: number }[]>`
    SELECT count(*)::int AS count FROM "Run" WHERE id = ANY(${ids}::text[]) AND excluded IS NOT NULL`.then(
    ([row]) => row?.count ?? 0,
  );
}

export async function fieldsOfCases(ids: string[]): Promise<Map<string, CaseFields & { test: string | null }>> {
  const rows = await db().$queryRaw<{ id: string; fields: CaseFields & { test: string | null } }[]>`
    SELECT id, fields FROM "Case" WHERE id = ANY(${ids}::text[])`;
  return new Map(rows.map(({ id, fields }) => [id, fields]));
}
