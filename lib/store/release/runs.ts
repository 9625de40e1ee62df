/** The runs that comparisons, baselines and waivers look at. */
import type { Build } from "@/lib/domain/baselines";
import type { BriefRun, CaseFields } from "@/lib/domain/run";
import { db, type Sql, sql } from "@/lib/store/db";
import { COUNTED } from "@/lib/store/runs/filter";
import { BRIEF_COLUMNS, type BriefRow, toBrief } from "@/lib/store/runs/rows";

async function briefsWhere(condition: Sql): Promise<BriefRun[]> {
  const rows = await db().$queryRaw<BriefRow[]>`SELECT ${BRIEF_COLUMNS}, "peerNoise" FROM "Run" WHERE ${condition}`;
  return rows.map(toBrief);
}

export function runsOfBuild(build: string): Promise<BriefRun[]> {
  return briefsWhere(sql`build = ${build} AND ${COUNTED}`);
}

export function briefsWithIds(ids: string[]): Promise<BriefRun[]> {
  return briefsWhere(sql`id = ANY(${ids}::text[])`);
}

export function lastRunsOfTests(tests: string[]): Promise<BriefRun[]> {
  return briefsWhere(sql`id = ANY(ARRAY(
    SELECT latest.id FROM unnest(${tests}::text[]) wanted,
    LATERAL (SELECT id FROM "Run" WHERE "testKey" = wanted AND "namesCase" ORDER BY "startedAt" DESC LIMIT 1) latest))`);
}

/** The latest counted run of each of these cases, and of each case of these tests or of any test under them. */
export async function latestRunsIn(caseIds: string[], tests: string[]): Promise<(BriefRun & { receivedAt: string })[]> {
  const rows = await db().$queryRaw<(BriefRow & { receivedAt: Date })[]>`
    WITH seen AS (SELECT DISTINCT "testKey" AS test, "caseId" AS id FROM "Run" WHERE "testKey" IS NOT NULL),
    wanted AS (
      SELECT unnest(${caseIds}::text[]) AS case_id
      UNION SELECT seen.id FROM seen WHERE EXISTS (SELECT 1 FROM unnest(${tests}::text[]) name WHERE starts_with(seen.test, name)))
    SELECT latest.* FROM wanted, LATERAL (
      SELECT ${BRIEF_COLUMNS}, "receivedAt" FROM "Run" WHERE "caseId" = case_id AND ${COUNTED} ORDER BY "startedAt" DESC, id DESC LIMIT 1) latest`;
  return rows.map((row) => ({ ...toBrief(row), receivedAt: row.receivedAt.toISOString() }));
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

/** Newest first. A build whose jobs planned tests and posted nothing has no time, and comes last. */
export async function listBuilds(): Promise<Build[]> {
  const rows = await db().$queryRaw<{ name: string; runs: number; lastAt: Date | null }[]>`
    SELECT name, sum(runs)::int AS runs, max(at) AS "lastAt" FROM (
      SELECT build AS name, count(*) AS runs, max("startedAt") AS at, max("receivedAt") AS received FROM "Run" WHERE build IS NOT NULL AND ${COUNTED} GROUP BY build
      UNION ALL SELECT DISTINCT build, 0, NULL::timestamp, NULL::timestamp FROM "PlannedTest") builds
    GROUP BY name ORDER BY max(at) DESC NULLS LAST, max(received) DESC, name DESC`;
  return rows.map((row) => ({ ...row, lastAt: row.lastAt?.toISOString() ?? null }));
}
