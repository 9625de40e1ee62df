import { type Failure, type FlakyCase, failureStatus } from "@/lib/domain/failures/failures";
import type { RunFilter } from "@/lib/domain/runs/filters";
import { asIsoTime, type Db, db, type Sql, sql } from "@/lib/store/db";
import { allOf, COUNTED, caseConditions, ownConditions, restricts, runConditions } from "@/lib/store/runs/legacy";
import { hasSignature, TELLING } from "./signatures";

const FINDINGS_A_ROW = 4;

const ofRuns = (conditions: Sql): Sql | false =>
  restricts(conditions) && sql`"runId" IN (SELECT id FROM "Run" WHERE ${conditions})`;

async function failuresAmong(
  signatures: Sql | null,
  conditions: Sql,
  offset: number,
  limit: number,
): Promise<Failure[]> {
  const rows = await db().$queryRaw<(Omit<Failure, "status"> & { recurs: boolean })[]>`
    WITH page AS (
      SELECT signature FROM "Finding" WHERE ${allOf([TELLING, signatures, ofRuns(conditions)])}
      GROUP BY signature ORDER BY max(severity) DESC, max("startedAt") DESC, signature OFFSET ${offset} LIMIT ${limit}),
    hit AS (
      SELECT signature, severity, role, message, run.* FROM "Finding"
      JOIN (SELECT id, "caseId", "startedAt" AS at, build, hardware AS gpu, brief ->> 'model' AS model FROM "Run" WHERE ${conditions}) run ON run.id = "runId"
      WHERE ${TELLING} AND signature = ANY(ARRAY(SELECT signature FROM page))),
    grouped AS (
      SELECT signature, (array_agg(message ORDER BY at DESC))[1] AS message, max(severity) AS severity, bool_or(role = 'cause') AS "causeKnown",
        min(at) AS first, max(at) AS last, (array_agg(build ORDER BY at, id))[1] AS "firstBuild",
        (array_agg(id ORDER BY at, id))[1] AS "firstRunId", (array_agg(id ORDER BY at DESC, id DESC))[1] AS "lastRunId",
        array_remove(array_agg(DISTINCT gpu), NULL) AS hardware, array_remove(array_agg(DISTINCT model), NULL) AS models,
        count(*)::int AS "runsHit", array_agg(DISTINCT "caseId") AS cases
      FROM hit GROUP BY signature)
    SELECT signature, message, severity, "causeKnown", ${asIsoTime(sql`first`)} AS "firstSeen", ${asIsoTime(sql`last`)} AS "lastSeen", "firstBuild", "firstRunId", "lastRunId",
      hardware, models, "runsHit", (SELECT count(*)::int FROM "Run" WHERE "caseId" = ANY(cases) AND "startedAt" >= first AND ${conditions}) AS "runsMade", bug,
      first < last OR EXISTS (SELECT FROM "Finding" other WHERE other.signature = grouped.signature AND ${TELLING} AND "startedAt" <> first) AS recurs
    FROM grouped LEFT JOIN "FailureNote" USING (signature) ORDER BY severity DESC, last DESC, signature`;
  return rows.map(({ recurs, ...failure }) => ({ ...failure, status: failureStatus(failure.bug, recurs) }));
}

/** Runs' most telling findings, grouped by signature: fatal ones first, then by when they were last seen. */
export async function groupedFailures(
  { signature, ...filter }: RunFilter,
  offset: number,
  limit: number,
): Promise<Failure[]> {
  const conditions = runConditions(filter);
  if (signature) return failuresAmong(hasSignature(signature), conditions, offset, limit);
  if (restricts(conditions)) {
    // A filter must read each finding's run. If the latest findings fill the page with fatal failures, no other comes first.
    const recent = sql`signature = ANY(ARRAY(
      SELECT signature FROM "Finding" WHERE ${allOf([TELLING, ofRuns(conditions)])}
      ORDER BY "startedAt" DESC, signature LIMIT ${FINDINGS_A_ROW * (offset + limit)}))`;
    const page = await failuresAmong(recent, conditions, offset, limit);
    if (page[limit - 1]?.severity === "fatal") return page;
  }
  return failuresAmong(null, conditions, offset, limit);
}

export async function setFailureBug(tx: Db, signatures: string[], bug: string | null, by: string): Promise<void> {
  await tx.failureNote.deleteMany({ where: { signature: { in: signatures } } });
  if (bug) await tx.failureNote.createMany({ data: signatures.map((signature) => ({ signature, bug, by })) });
}

/** Cases that both passed and failed on one build. */
export function flakyCases(filter: RunFilter, offset: number, limit: number): Promise<FlakyCase[]> {
  const own = ownConditions(filter);
  const failureMatches = sql`EXISTS (SELECT FROM "Run" WHERE "caseId" = flake."caseId" AND build = flake.build AND verdict = 'fail' AND ${COUNTED} AND ${own})`;
  return db().$queryRaw<FlakyCase[]>`
    SELECT fields || jsonb_build_object('id', id) AS "case", build, passed, failed, ${asIsoTime(sql`"lastAt"`)} AS "lastAt"
    FROM "Flake" flake JOIN "Case" ON id = "caseId" WHERE ${allOf([caseConditions(filter), restricts(own) && failureMatches])}
    ORDER BY flake."lastAt" DESC, id, build OFFSET ${offset} LIMIT ${limit}`;
}
