import type { Build } from "@/lib/domain/baselines";
import { type Db, db } from "@/lib/store/db";
import { COUNTED } from "@/lib/store/runs/filter";

export async function summariseBuilds(tx: Db, names: string[]): Promise<void> {
  await tx.$executeRaw`DELETE FROM "Build" WHERE name = ANY(${names}::text[])`;
  await tx.$executeRaw`
    INSERT INTO "Build" (name, runs, "lastAt", "receivedAt")
    SELECT build, count(*), max("startedAt"), max("receivedAt") FROM "Run" WHERE build = ANY(${names}::text[]) AND ${COUNTED} GROUP BY build`;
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
