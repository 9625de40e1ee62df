/** Stored regressions as Trends lists them: by onset, and by case. */
import { isPresent, unique, uniqueBy } from "@/lib/domain/collections";
import { modelKey } from "@/lib/domain/names";
import type { CaseFilter } from "@/lib/domain/queries";
import type { ItemExtent, ItemHead, Regression } from "@/lib/domain/regression";
import { type Case, TRIAGE_STATES, type TriageState } from "@/lib/domain/trends";
import { type CaseRow, toCase } from "@/lib/store/cases";
import { db, type Sql, sql } from "@/lib/store/db";
import { allOf, CURRENT, caseConditions, restricts, SUMMARISED_CASES } from "@/lib/store/runs/filter";
import { REGRESSION_COLUMNS, type RegressionRow, withRuns } from "./regressions";

/** A state's place in `TRIAGE_STATES`. */
const RANK = sql`CASE WHEN "recoveredAt" IS NOT NULL THEN 3 WHEN "firstBadId" IN (SELECT unnest("runIds") FROM "Acceptance") THEN 2 ELSE 1 END`;
const stateOf = (rank: Sql): Sql => sql`(${TRIAGE_STATES}::text[])[${rank}]`;

function inCases(filter: CaseFilter): Sql {
  const conditions = caseConditions(filter);
  return allOf([restricts(conditions) && sql`"caseId" IN (SELECT id FROM "Case" WHERE ${conditions})`]);
}

/** Open ones first, then accepted and recovered ones, each by size. */
export async function itemHeads(filter: CaseFilter): Promise<ItemHead[]> {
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

type ItemCase = [caseId: string, firstBadId: string, hardware: string | null, model: string | null];

/** Each item with its worst regressions, or with all of them. */
export async function itemsWithCases(
  heads: ItemHead[],
  filter: CaseFilter,
  most?: number,
): Promise<(ItemHead & ItemExtent & { regressions: ListedRegression[] })[]> {
  const rows = await db().$queryRaw<{ place: number; cases: ItemCase[] }[]>`
    SELECT place::int, to_json(ARRAY(
      SELECT json_build_array("caseId", "firstBadId", hardware, fields ->> 'model') FROM "Regression" JOIN "Case" ON id = "caseId"
      WHERE onset = name AND ${stateOf(RANK)} = state AND ${caseConditions(filter)} ORDER BY size DESC, "startedAt", "firstBadId")) AS cases
    FROM unnest(${heads.map(({ onset }) => onset)}::text[], ${heads.map(({ state }) => state)}::text[]) WITH ORDINALITY item(name, state, place)
    ORDER BY place`;
  const items = rows.map(({ place, cases }) => ({
    place,
    worst: cases.slice(0, most).map(([caseId, id]) => ({ caseId, id })),
    caseCount: cases.length,
    hardware: unique(cases.map(([, , hardware]) => hardware).filter(isPresent)),
    models: uniqueBy(cases.map(([, , , model]) => model).filter(isPresent), modelKey),
  }));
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
