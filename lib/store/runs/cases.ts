import { sql } from "kysely";
import type { Case, QuietSpan } from "@/lib/domain/regressions/trends";
import type { CaseFilter } from "@/lib/domain/runs/filters";
import { db, sql as psql, type Sql } from "@/lib/store/db";
import { allOf, anyOf, firstOf, query, rowsOf } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";
import { caseConditions } from "./filter";
import { CURRENT, caseConditions as oldConditions, SUMMARISED_CASES } from "./legacy";

export type CaseRow = Pick<Tables["Case"], "id" | "fields">;

export const toCase = ({ id, fields }: CaseRow): Case => ({ ...fields, id });

/** One spelling for a group of cases of one model, the same whatever the database's collation. */
export const MODEL_NAME = sql<string>`min((fields ->> 'model') COLLATE "C")`;
export const MODEL_NAME_OF_RUNS = sql<string | null>`min((brief ->> 'model') COLLATE "C")`;

/** The cases that fit a filter, and have not been merged away. */
export function casesMatching(filter: CaseFilter = {}) {
  return query
    .selectFrom("Case")
    .where("mergedInto", "is", null)
    .where(allOf(caseConditions(filter)));
}

export function summarisedCases(filter?: CaseFilter) {
  return casesMatching(filter).innerJoin("CaseSummary", "CaseSummary.id", "Case.id");
}

/** The id of a case that was merged away resolves to the case that took its runs. */
export async function findCase(id: string): Promise<Case | null> {
  const cases = query.selectFrom("Case");
  const current = cases.select(({ fn }) => fn.coalesce("mergedInto", "id").as("id")).where("id", "=", id);
  const row = await firstOf(cases.select(["id", "fields"]).where("id", "=", current));
  return row ? toCase(row) : null;
}

export async function mergedCaseIds(ids: string[]): Promise<Map<string, string>> {
  const rows = await rowsOf(
    query
      .selectFrom("Case")
      .select(["id", "mergedInto"])
      .where("id", "=", anyOf(ids))
      .where("mergedInto", "is not", null),
  );
  return new Map(rows.map(({ id, mergedInto }) => [id, mergedInto ?? id]));
}

export async function hardwareOfCases(): Promise<(string | null)[]> {
  const rows = await rowsOf(casesMatching().select("hardware").distinct().orderBy("hardware"));
  return rows.map(({ hardware }) => hardware);
}

//LEGACY
export interface CaseActivity {
  case: Case;
  /** When its latest runs on the main branch started, latest first, in epoch milliseconds. */
  times: number[];
}

async function activityWhere(filter: CaseFilter, condition: Sql): Promise<CaseActivity[]> {
  const rows = await db().$queryRaw<(CaseRow & { recent: number[] })[]>`
    SELECT id, fields, to_json(recent) AS recent FROM ${SUMMARISED_CASES} WHERE ${CURRENT} AND ${oldConditions(filter)} AND recent <> '{}' AND ${condition}`;
  return rows.map((row) => ({ case: toCase(row), times: row.recent }));
}

/** The cases that last ran in a span of time, or before it by no more than some multiples of their own recent span. */
export function casesLastSeen(filter: CaseFilter, { from, to, spans }: QuietSpan): Promise<CaseActivity[]> {
  return activityWhere(
    filter,
    psql`recent[1] BETWEEN ${from}::float8 - ${spans}::float8 * (recent[1] - recent[cardinality(recent)]) AND ${to}::float8`,
  );
}

export function casesOfTests(filter: CaseFilter, tests: string[]): Promise<CaseActivity[]> {
  return activityWhere(filter, psql`fields ->> 'test' = ANY(${tests}::text[])`);
}
