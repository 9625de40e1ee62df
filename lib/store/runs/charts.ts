import type { Judgement } from "@/lib/domain/regressions/judgement";
import type { CaseFilter, RunFilter } from "@/lib/domain/runs/filters";
import type { RunSummary, Score, Verdict } from "@/lib/domain/runs/run";
import { asIsoTime, db, join, type Sql, sql } from "@/lib/store/db";
import { LEGACY_COLUMNS } from "@/lib/store/runs/legacy";
import { allOf, COUNTED, CURRENT, caseConditions, MAIN_LINE, REGRESSED, runConditions } from "./legacy";
import { type SummaryRow, toSummary } from "./rows";

export interface Lengths {
  isl: number | null;
  osl: number | null;
}

const SOUND = sql`verdict IN ('pass', 'unjudged') AND "cutDown" IS NULL AND (brief ->> 'hasLoad')::boolean`;
const counted = (filter: RunFilter): Sql =>
  allOf([runConditions(filter), COUNTED, !filter.branch && !filter.build && MAIN_LINE]);

const casesUnderLoad = (filter: CaseFilter, { isl, osl }: Lengths): Sql => sql`
  ${CURRENT} AND kind <> 'accuracy' AND ${caseConditions(filter)} AND isl IS NOT DISTINCT FROM ${isl}::int AND osl IS NOT DISTINCT FROM ${osl}::int`;

/** The models that have a case with a concurrency. */
export async function modelKeysAt(filter: CaseFilter, lengths: Lengths): Promise<string[]> {
  const rows = await db().$queryRaw<{ key: string }[]>`
    SELECT DISTINCT "modelKey" AS key FROM "Case" WHERE ${casesUnderLoad(filter, lengths)} AND "modelKey" IS NOT NULL AND concurrency IS NOT NULL`;
  return rows.map(({ key }) => key);
}

/** For each matching case: its latest run, and its latest sound one where that is another. Oldest first. */
export async function latestRuns(filter: RunFilter, lengths: Lengths, modelKeys?: string[]): Promise<RunSummary[]> {
  const { branch, from, to } = filter;
  const latest = (condition: Sql): Sql =>
    sql`(SELECT id FROM "Run" WHERE "caseId" = "Case".id AND ${counted({ branch, from, to })} AND ${condition} ORDER BY "startedAt" DESC, id DESC LIMIT 1)`;
  const rows = await db().$queryRaw<SummaryRow[]>`
    SELECT ${LEGACY_COLUMNS} FROM "Run" WHERE id = ANY(ARRAY(
      SELECT unnest(ARRAY[${latest(sql`TRUE`)}, ${latest(SOUND)}]) FROM "Case"
      WHERE ${allOf([casesUnderLoad(filter, lengths), modelKeys && sql`"modelKey" = ANY(${modelKeys}::text[])`])}))
    ORDER BY "startedAt", id`;
  return rows.map(toSummary);
}

export async function runCountsOf(caseIds: string[], { branch, from, to }: RunFilter): Promise<Map<string, number>> {
  const rows = await db().$queryRaw<{ id: string; count: number }[]>`
    SELECT wanted AS id, (SELECT count(*)::int FROM (SELECT 1 FROM "Run" WHERE "caseId" = wanted AND ${counted({ branch, from, to })} LIMIT 100) some_runs) AS count FROM unnest(${caseIds}::text[]) wanted`;
  return new Map(rows.map(({ id, count }) => [id, count]));
}

export function chartedRunsOf(caseIds: string[], { branch, from, to }: RunFilter, each: number): Promise<RunSummary[]> {
  return recentRunsOf(caseIds, each, counted({ branch, from, to }));
}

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

export interface LatestBuild {
  hardware: string | null;
  build: string | null;
  branch: string;
  startedAt: Date;
  counts: { verdict: Verdict; runs: number; regressed: number }[];
}

/** The runs of one hardware's build. Runs with no build are grouped by their day. */
const ofBuild = (hardware: Sql, build: Sql, startedAt: Sql): Sql => sql`
  (SELECT * FROM "Run" WHERE build = ${build} AND hardware = ${hardware} AND ${COUNTED}
   UNION ALL SELECT * FROM "Run" WHERE ${hardware} IS NULL AND build = ${build} AND hardware IS NULL AND ${COUNTED}
   UNION ALL SELECT * FROM "Run" WHERE ${build} IS NULL AND build IS NULL AND hardware IS NOT DISTINCT FROM ${hardware} AND ${COUNTED} AND "startedAt" >= date_trunc('day', ${startedAt}))`;

/** Each hardware's latest build on the main branch, or on any branch where main has none. */
export function latestBuilds(): Promise<LatestBuild[]> {
  const newest = (hardware: Sql, branch: Sql): Sql =>
    sql`(SELECT build AS name, branch AS line, "startedAt" AS at FROM "Run" WHERE ${hardware} AND ${COUNTED} AND ${branch} ORDER BY "startedAt" DESC LIMIT 1)`;
  const choices = [MAIN_LINE, sql`TRUE`].flatMap((branch) => [
    newest(sql`hardware = gpu`, branch),
    newest(sql`gpu IS NULL AND hardware IS NULL`, branch),
  ]);
  return db().$queryRaw<LatestBuild[]>`
    SELECT gpu AS hardware, name AS build, line AS branch, at AS "startedAt",
      (SELECT jsonb_agg(tally) FROM (
        SELECT verdict, count(*) AS runs, count(*) FILTER (WHERE ${REGRESSED}) AS regressed FROM ${ofBuild(sql`gpu`, sql`name`, sql`at`)} own GROUP BY verdict) tally) AS counts
    FROM (SELECT DISTINCT hardware AS gpu FROM "Case" WHERE ${CURRENT}) gpus, LATERAL (${join(choices, " UNION ALL ")} LIMIT 1) newest`;
}

export async function troubledRunsOf(
  { hardware, build, startedAt }: LatestBuild,
  limit: number,
): Promise<RunSummary[]> {
  const rows = await db().$queryRaw<SummaryRow[]>`
    SELECT ${LEGACY_COLUMNS} FROM ${ofBuild(sql`${hardware}::text`, sql`${build}::text`, sql`${startedAt}::timestamp`)} own WHERE verdict IN ('fail', 'invalid') ORDER BY verdict, "startedAt" DESC LIMIT ${limit}`;
  return rows.map(toSummary);
}

/** Failures that are still the last word on their case. */
export async function standingFailures(limit: number): Promise<RunSummary[]> {
  const rows = await db().$queryRaw<SummaryRow[]>`
    SELECT ${LEGACY_COLUMNS} FROM (SELECT * FROM "Run" WHERE verdict = 'fail' AND ${counted({})} ORDER BY "startedAt" DESC LIMIT 500) failed
    WHERE NOT EXISTS (SELECT 1 FROM "Run" later WHERE later."caseId" = failed."caseId" AND later."startedAt" > failed."startedAt" AND later.verdict IN ('pass', 'fail') AND ${counted({})})
    ORDER BY "startedAt" DESC LIMIT ${limit}`;
  return rows.map(toSummary);
}

export async function lastStartOf(filter: RunFilter): Promise<string | null> {
  const [row] = await db().$queryRaw<
    { at: Date | null }[]
  >`SELECT max("startedAt") AS at FROM "Run" WHERE ${runConditions(filter)} AND ${COUNTED}`;
  return row?.at?.toISOString() ?? null;
}

async function recentRunsOf(caseIds: string[], each: number, condition: Sql): Promise<RunSummary[]> {
  const rows = await db().$queryRaw<SummaryRow[]>`
    SELECT ${LEGACY_COLUMNS} FROM "Run" WHERE id = ANY(ARRAY(
      SELECT recent.id FROM unnest(${caseIds}::text[]) wanted,
      LATERAL (SELECT id FROM "Run" WHERE "caseId" = wanted AND ${condition} ORDER BY "startedAt" DESC, id DESC LIMIT ${each}) recent))
    ORDER BY "startedAt", id`;
  return rows.map(toSummary);
}
