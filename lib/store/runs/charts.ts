import type { Judgement } from "@/lib/domain/regressions/judgement";
import type { RunFilter } from "@/lib/domain/runs/filters";
import type { RunSummary, Score } from "@/lib/domain/runs/run";
import { asIsoTime, db, type Sql, sql } from "@/lib/store/db";
import { LEGACY_COLUMNS } from "@/lib/store/runs/legacy";
import { allOf, COUNTED, MAIN_LINE, runConditions } from "./legacy";
import { type SummaryRow, toSummary } from "./rows";

const counted = (filter: RunFilter): Sql =>
  allOf([runConditions(filter), COUNTED, !filter.branch && !filter.build && MAIN_LINE]);

export type TrendRun = Pick<RunSummary, "id" | "startedAt" | "build" | "verdict" | "cutDown"> & {
  judgement: Omit<Judgement, "explanation">;
};

/** For each case and metric, those of its latest runs that were judged on the metric, oldest first. */
export async function trendRunsOf(wanted: { caseId: string; metric: string }[], each: number): Promise<TrendRun[][]> {
  const rows = await db().$queryRaw<{ runs: TrendRun[] | null }[]>`
    SELECT (
      SELECT json_agg(json_build_object('id', id, 'startedAt', ${asIsoTime(sql`"startedAt"`)}, 'build', build, 'verdict', verdict, 'cutDown', "cutDown", 'judgement', judgement - 'explanation') ORDER BY "startedAt", id)
      FROM (SELECT id, "startedAt", build, verdict, "cutDown", jsonb_path_query_first(judgements, '$[*] ? (@.metric == $metric)', asked) AS judgement FROM "Run"
            WHERE "caseId" = asked ->> 'caseId' AND ${counted({})} ORDER BY "startedAt" DESC, id DESC LIMIT ${each}) recent
      WHERE judgement IS NOT NULL) AS runs
    FROM jsonb_array_elements(${JSON.stringify(wanted)}::jsonb) WITH ORDINALITY AS wanted(asked, place) ORDER BY place`;
  return rows.map(({ runs }) => runs ?? []);
}

/** For each case, the last of its latest runs that has any metric. */
export async function lastMeasuredOf(caseIds: string[], among: number): Promise<RunSummary[]> {
  const rows = await db().$queryRaw<SummaryRow[]>`
    SELECT measured.* FROM unnest(${caseIds}::text[]) wanted, LATERAL (
      SELECT ${LEGACY_COLUMNS} FROM (SELECT * FROM "Run" WHERE "caseId" = wanted AND ${counted({})} ORDER BY "startedAt" DESC, id DESC LIMIT ${among}) recent
      WHERE brief -> 'metrics' <> '{}' LIMIT 1) measured`;
  return rows.map(toSummary);
}

export type ScoredRun = RunSummary & { scores: Score[] };

export async function scoredRuns(filter: RunFilter, limit: number): Promise<ScoredRun[]> {
  const rows = await db().$queryRaw<(SummaryRow & { scores: Score[] })[]>`
    SELECT ${LEGACY_COLUMNS}, detail -> 'scores' AS scores FROM "Run" WHERE scored AND ${counted(filter)} ORDER BY "startedAt" DESC, id DESC LIMIT ${limit}`;
  return rows.reverse().map((row) => ({ ...toSummary(row), scores: row.scores }));
}
