/** Stored regressions as Trends lists them: by onset, and by case. */

import type { ItemExtent, ItemHead, Regression } from "@/lib/domain/regressions/regression";
import { type Case, TRIAGE_STATES, type TriageFilter, type TriageState } from "@/lib/domain/regressions/trends";
import type { CaseFilter } from "@/lib/domain/runs/filters";
import { db, type Sql, sql } from "@/lib/store/db";
import { type CaseRow, toCase } from "@/lib/store/runs/cases";
import { allOf, CURRENT, caseConditions, MODEL_NAME, restricts, SUMMARISED_CASES } from "@/lib/store/runs/legacy";
import { isPresent } from "@/lib/util/collections";
import { REGRESSION_COLUMNS, type RegressionRow, withRuns } from "./rows";

/** A state's place in `TRIAGE_STATES`. */
const RANK = sql`CASE WHEN "recoveredAt" IS NOT NULL THEN 3 WHEN "firstBadId" IN (SELECT unnest("runIds") FROM "Acceptance") THEN 2 ELSE 1 END`;
const stateOf = (rank: Sql): Sql => sql`(${TRIAGE_STATES}::text[])[${rank}]`;

const ofCases = (filter: TriageFilter): Sql =>
  allOf([caseConditions(filter), filter.caseId && sql`id = ${filter.caseId}`]);

function inCases(filter: TriageFilter): Sql {
  const conditions = ofCases(filter);
  return allOf([restricts(conditions) && sql`"caseId" IN (SELECT id FROM "Case" WHERE ${conditions})`]);
}

/** Open ones first, then accepted and recovered ones, each by size. */
export async function itemHeads(filter: TriageFilter): Promise<ItemHead[]> {
  const rows = await db().$queryRaw<(Omit<ItemHead, "startedAt"> & { at: Date })[]>`
    SELECT ${stateOf(sql`rank`)} AS state, onset, max(size) AS size, min("startedAt") AS at
    FROM (SELECT ${RANK} AS rank, onset, size, "startedAt" FROM "Regression" WHERE ${inCases(filter)}) ranked
    GROUP BY rank, onset ORDER BY rank, size DESC, onset`;
  return rows.map(({ at, ...head }) => ({ ...head, startedAt: at.toISOString() }));
}

export interface ListedRegression extends Regression {
  state: TriageState;
  runsSince: number;
}

async function regressionsOfRuns(runs: { caseId: string; id: string }[]): Promise<ListedRegression[]> {
  if (runs.length === 0) return [];
  const rows = await db().$queryRaw<(RegressionRow & Omit<ListedRegression, keyof Regression>)[]>`
    SELECT ${REGRESSION_COLUMNS}, ${stateOf(RANK)} AS state, (SELECT "usableRuns" FROM "CaseSummary" WHERE id = "caseId") - "runsBefore" - 1 AS "runsSince"
    FROM unnest(${runs.map(({ caseId }) => caseId)}::text[], ${runs.map(({ id }) => id)}::text[]) wanted("caseId", "firstBadId")
    JOIN "Regression" USING ("caseId", "firstBadId")`;
  return withRuns(db(), rows);
}

const NAMED_MODELS = 3;

/** Each item with its worst regressions, or with all of them. */
export async function itemsWithCases(
  heads: ItemHead[],
  filter: TriageFilter,
  most?: number,
): Promise<(ItemHead & ItemExtent & { regressions: ListedRegression[] })[]> {
  const onsets = heads.map(({ onset }) => onset);
  // An item can have hundreds of cases, so they are joined once and counted here, and only the worst are sent.
  const items = await db().$queryRaw<(ItemExtent & { place: number; worst: { caseId: string; id: string }[] })[]>`
    WITH own AS MATERIALIZED (
      SELECT onset, ${RANK} AS rank, size, hardware, "modelKey" FROM "Regression" JOIN "Case" ON id = "caseId"
      WHERE onset = ANY(${onsets}::text[]) AND ${ofCases(filter)}),
    by_hardware AS (
      SELECT onset, rank, sum(cases)::int AS cases, array_remove(array_agg(hardware ORDER BY size DESC, hardware), NULL) AS hardware
      FROM (SELECT onset, rank, hardware, count(*) AS cases, max(size) AS size FROM own GROUP BY 1, 2, 3) each GROUP BY 1, 2),
    by_model AS (
      SELECT onset, rank, array_agg("modelKey" ORDER BY size DESC, "modelKey" COLLATE "C") AS keys
      FROM (SELECT onset, rank, "modelKey", max(size) AS size FROM own WHERE "modelKey" IS NOT NULL GROUP BY 1, 2, 3) each GROUP BY 1, 2)
    SELECT place::int, cases AS "caseCount", hardware, coalesce(cardinality(keys), 0) AS "modelCount",
      ARRAY(SELECT (SELECT ${MODEL_NAME} FROM "Case" WHERE "modelKey" = key AND ${CURRENT}) FROM unnest(keys[1:${NAMED_MODELS}::int]) key) AS models,
      to_json(ARRAY(
        SELECT json_build_object('caseId', "caseId", 'id', "firstBadId") FROM (
          SELECT "caseId", "firstBadId" FROM "Regression" WHERE onset = item.onset AND ${RANK} = item.rank AND ${inCases(filter)}
          ORDER BY size DESC, "startedAt", "firstBadId" LIMIT ${most ?? null}::int) first)) AS worst
    FROM unnest(${onsets}::text[], ${heads.map(({ state }) => TRIAGE_STATES.indexOf(state) + 1)}::int[]) WITH ORDINALITY item(onset, rank, place)
    JOIN by_hardware USING (onset, rank) LEFT JOIN by_model USING (onset, rank) ORDER BY place`;
  const listed = await regressionsOfRuns(items.flatMap(({ worst }) => worst));
  const found = new Map(listed.map((each) => [each.firstBad.id, each]));
  return items.flatMap(({ place, worst, ...extent }) => {
    const [head, regressions] = [heads[place - 1], worst.map(({ id }) => found.get(id)).filter(isPresent)];
    return head && regressions.length > 0 ? [{ ...head, ...extent, regressions }] : [];
  });
}

export interface RankedCases {
  cases: { case: Case; worst?: ListedRegression }[];
  total: number;
  open: number;
  single: number;
}

/** A longer history than this does not move a case up the list. */
const ENOUGH_RUNS = 8;

/** Cases with an open regression first, then accepted and recovered ones, each by size against noise; then the rest. */
export async function rankedCases(
  filter: CaseFilter & { metric?: string },
  offset: number,
  limit: number,
): Promise<RankedCases> {
  const ofMetric = filter.metric && sql`episodes @> ${JSON.stringify([{ metric: filter.metric }])}::jsonb`;
  const [row] = await db().$queryRaw<
    (Omit<RankedCases, "cases"> & { page: (CaseRow & { worstId: string | null })[] })[]
  >`
    WITH worst AS (
      SELECT "caseId" AS id, min(ARRAY[rank, -size]) AS place FROM (
        SELECT "caseId", size, ${RANK} AS rank FROM "Regression" WHERE ${allOf([inCases(filter), ofMetric])}) ranked GROUP BY 1),
    listed AS (
      SELECT id, place, least(cardinality(recent), ${ENOUGH_RUNS}) AS runs, recent[1] AS at FROM ${SUMMARISED_CASES} LEFT JOIN worst USING (id)
      WHERE ${CURRENT} AND ${caseConditions(filter)} AND recent <> '{}')
    SELECT count(*) FILTER (WHERE runs > 1)::int AS total, count(*) FILTER (WHERE place[1] = 1)::int AS open, count(*) FILTER (WHERE runs = 1)::int AS single,
      to_jsonb(ARRAY(
        SELECT jsonb_build_object('id', id, 'fields', (SELECT fields FROM "Case" WHERE id = shown.id), 'worstId',
          (SELECT "firstBadId" FROM "Regression" WHERE ${allOf([sql`"caseId" = shown.id`, ofMetric])} ORDER BY ${RANK}, size DESC LIMIT 1))
        FROM (SELECT id FROM listed WHERE runs > 1 ORDER BY place, runs DESC, at DESC, id OFFSET ${offset} LIMIT ${limit}) shown)) AS page
    FROM listed`;
  const { page, ...counts } = row ?? { page: [], total: 0, open: 0, single: 0 };
  const worst = await regressionsOfRuns(
    page.flatMap(({ id, worstId }) => (worstId ? [{ caseId: id, id: worstId }] : [])),
  );
  return {
    ...counts,
    cases: page.map((each) => ({
      case: toCase(each),
      worst: worst.find(({ firstBad }) => firstBad.id === each.worstId),
    })),
  };
}
