import { groupBy } from "@/lib/domain/collections";
import type { Stretch } from "@/lib/domain/regression";
import { type Db, sql } from "@/lib/store/db";
import { COUNTED, MAIN_LINE, USABLE } from "@/lib/store/runs/filter";
import { BRIEF_COLUMNS, type BriefRow, toBrief } from "@/lib/store/runs/rows";
import { type ChangedCase, changedTable } from "./changes";
import { REGRESSION_COLUMNS, type RegressionRow, withRuns } from "./regressions";

const RECENT_RUNS = 12;
/** The last good run is sought among this many, since the latest may lack the metric. */
const RUNS_BEFORE = 10;

const SEARCHED = sql`lower(concat_ws(' ', id, fields ->> 'model', hardware, kind, isl || '/' || osl, 'concurrency ' || concurrency,
  framework, precision, fields ->> 'topology', fields ->> 'variant', array_to_string(tests, ' ')))`;

interface Summarised extends ChangedCase {
  usableBefore: number;
  regressedSince: boolean;
}

export function summariseCases(tx: Db, cases: ChangedCase[]): Promise<Summarised[]> {
  return tx.$queryRaw<Summarised[]>`
    WITH tallied AS (
      SELECT case_id, since, own.* FROM ${changedTable(cases)}, LATERAL (
        SELECT count(*) FILTER (WHERE ${USABLE}) AS usable, count(*) FILTER (WHERE ${USABLE} AND "startedAt" < since) AS before,
          bool_or(regressed AND "startedAt" >= since) AS regressed, bool_or(scored) AS scored,
          array_agg(DISTINCT "testKey") FILTER (WHERE "testKey" IS NOT NULL) AS tests
        FROM "Run" WHERE "caseId" = case_id) own),
    saved AS (
      INSERT INTO "CaseSummary" (id, "usableRuns", tests, scored, search, recent, "lastLoadAt")
      SELECT case_id, usable, coalesce(tests, '{}'), coalesce(scored, FALSE), (SELECT ${SEARCHED} FROM "Case" WHERE id = case_id),
        ARRAY(SELECT extract(epoch FROM "startedAt") * 1000 FROM "Run" WHERE "caseId" = case_id AND ${COUNTED} AND ${MAIN_LINE} ORDER BY "startedAt" DESC LIMIT ${RECENT_RUNS}),
        (SELECT "startedAt" FROM "Run" WHERE "caseId" = case_id AND ${COUNTED} AND (brief ->> 'hasLoad')::boolean ORDER BY "startedAt" DESC LIMIT 1)
      FROM tallied
      ON CONFLICT (id) DO UPDATE SET ("usableRuns", tests, scored, search, recent, "lastLoadAt") = (excluded."usableRuns", excluded.tests, excluded.scored, excluded.search, excluded.recent, excluded."lastLoadAt"))
    SELECT case_id AS "caseId", since, before::int AS "usableBefore", coalesce(regressed, FALSE) AS "regressedSince" FROM tallied`;
}

/** Removes the regressions that the changes may alter, and gives what is needed to find them again. */
export async function takeStretches(tx: Db, cases: Summarised[]): Promise<Stretch[]> {
  const removed = await tx.$queryRaw<RegressionRow[]>`
    WITH removed AS (
      DELETE FROM "Regression" USING ${changedTable(cases)} WHERE "caseId" = case_id AND ("recoveredAt" IS NULL OR "recoveredAt" >= since)
      RETURNING ${REGRESSION_COLUMNS}, "startedAt", since)
    SELECT ${REGRESSION_COLUMNS} FROM removed WHERE "startedAt" < since ORDER BY "runsBefore"`;
  const standing = groupBy(await withRuns(tx, removed), ({ caseId }) => caseId);
  const followed = cases.filter(({ caseId, regressedSince }) => regressedSince || standing.has(caseId));
  if (followed.length === 0) return [];
  const rows = await tx.$queryRaw<BriefRow[]>`
    SELECT ${BRIEF_COLUMNS}, CASE WHEN regressed THEN judgements END AS judgements FROM "Run" WHERE id = ANY(ARRAY(
      SELECT own.id FROM ${changedTable(followed)}, LATERAL (
        (SELECT id FROM "Run" WHERE "caseId" = case_id AND "startedAt" < since AND ${USABLE} ORDER BY "startedAt" DESC, id DESC LIMIT ${RUNS_BEFORE})
        UNION ALL SELECT id FROM "Run" WHERE "caseId" = case_id AND "startedAt" >= since AND ${USABLE}) own))
    ORDER BY "startedAt", id`;
  const runs = groupBy(rows.map(toBrief), ({ caseId }) => caseId);
  return followed.map(({ caseId, since, usableBefore }) => ({
    since: since.getTime(),
    runs: runs.get(caseId) ?? [],
    usableBefore,
    standing: standing.get(caseId) ?? [],
  }));
}
