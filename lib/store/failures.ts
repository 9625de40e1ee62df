import type { Failure, FlakyCase } from "@/lib/domain/failures";
import type { RunFilter } from "@/lib/domain/queries";
import { type Db, db, sql } from "./db";
import { allOf, COUNTED, restricts, runConditions } from "./runs/filter";

const ISO = sql`'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'`;

/** A run's first finding, unless it is only noise after a shutdown. */
const TELLING = sql`leads AND (severity = 'fatal' OR role = 'cause')`;

/** Runs' most telling findings, grouped by signature: fatal ones first, then by when they were last seen. */
export function groupedFailures(
  { signature, ...filter }: RunFilter,
  offset: number,
  limit: number,
): Promise<Failure[]> {
  const conditions = runConditions(filter);
  const matching = restricts(conditions) && sql`"runId" IN (SELECT id FROM "Run" WHERE ${conditions})`;
  return db().$queryRaw<Failure[]>`
    WITH page AS (
      SELECT signature FROM "Finding" WHERE ${allOf([TELLING, signature && sql`signature = ${signature}`, matching])}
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
    SELECT signature, message, severity, "causeKnown", to_char(first, ${ISO}) AS "firstSeen", to_char(last, ${ISO}) AS "lastSeen", "firstBuild", "firstRunId", "lastRunId",
      hardware, models, "runsHit", (SELECT count(*)::int FROM "Run" WHERE "caseId" = ANY(cases) AND "startedAt" >= first AND ${conditions}) AS "runsMade", bug
    FROM grouped LEFT JOIN "FailureNote" USING (signature) ORDER BY severity DESC, last DESC, signature`;
}

export async function setFailureBug(tx: Db, signature: string, bug: string | null, by: string): Promise<void> {
  await tx.failureNote.deleteMany({ where: { signature } });
  if (bug) await tx.failureNote.create({ data: { signature, bug, by } });
}

/** Cases that both passed and failed on one build. */
export function flakyCases(filter: RunFilter, offset: number, limit: number): Promise<FlakyCase[]> {
  return db().$queryRaw<FlakyCase[]>`
    SELECT fields || jsonb_build_object('id', id) AS "case", name AS build, passed, failed, to_char(last, ${ISO}) AS "lastAt"
    FROM (SELECT DISTINCT "caseId" AS id, build AS name FROM (
      SELECT "caseId", build FROM "Run" WHERE verdict = 'fail' AND build IS NOT NULL AND ${COUNTED} AND ${runConditions(filter)} ORDER BY "startedAt" DESC LIMIT 2000) recent) failing
    JOIN "Case" USING (id),
    LATERAL (SELECT count(*) FILTER (WHERE verdict = 'pass')::int AS passed, count(*) FILTER (WHERE verdict = 'fail')::int AS failed, max("startedAt") AS last
             FROM "Run" WHERE "caseId" = failing.id AND build = name AND ${COUNTED}) tally
    WHERE passed > 0 ORDER BY last DESC, id OFFSET ${offset} LIMIT ${limit}`;
}
