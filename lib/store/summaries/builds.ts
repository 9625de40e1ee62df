import type { Build } from "@/lib/domain/baselines";
import { type Db, db } from "@/lib/store/db";
import { COUNTED } from "@/lib/store/runs/filter";

export async function summariseBuilds(tx: Db, names: string[]): Promise<void> {
  await tx.$executeRaw`
    WITH flakes AS (DELETE FROM "Flake" WHERE build = ANY(${names}::text[])) DELETE FROM "Build" WHERE name = ANY(${names}::text[])`;
  await tx.$executeRaw`
    WITH cases AS (
      SELECT build, "caseId", count(*) AS runs, count(*) FILTER (WHERE verdict = 'pass') AS passed, count(*) FILTER (WHERE verdict = 'fail') AS failed,
        max("startedAt") AS last, max("receivedAt") AS received
      FROM "Run" WHERE build = ANY(${names}::text[]) AND ${COUNTED} GROUP BY build, "caseId"),
    flakes AS (INSERT INTO "Flake" (build, "caseId", passed, failed, "lastAt") SELECT build, "caseId", passed, failed, last FROM cases WHERE passed > 0 AND failed > 0)
    INSERT INTO "Build" (name, runs, "lastAt", "receivedAt") SELECT build, sum(runs), max(last), max(received) FROM cases GROUP BY build`;
}

/** Newest first. A build whose jobs planned tests and posted nothing has no time, and comes last. */
export async function buildsFrom(offset: number, limit: number): Promise<Build[]> {
  const rows = await db().$queryRaw<{ name: string; runs: number; lastAt: Date | null }[]>`
    WITH RECURSIVE planned(name) AS (
      SELECT min(build) FROM "PlannedTest"
      UNION ALL SELECT (SELECT min(build) FROM "PlannedTest" WHERE build > name) FROM planned WHERE name IS NOT NULL)
    SELECT name, coalesce(runs, 0) AS runs, "lastAt" FROM "Build" FULL JOIN planned USING (name) WHERE name IS NOT NULL
    ORDER BY "lastAt" DESC NULLS LAST, "receivedAt" DESC, name DESC OFFSET ${offset} LIMIT ${limit}`;
  return rows.map((row) => ({ ...row, lastAt: row.lastAt?.toISOString() ?? null }));
}
