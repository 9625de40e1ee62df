import type { Case, QuietSpan } from "@/lib/domain/regressions/trends";
import type { CaseFilter } from "@/lib/domain/runs/filters";
import { db, type Sql, sql } from "@/lib/store/db";
import { CURRENT, caseConditions, MODEL_NAME, SUMMARISED_CASES } from "./legacy";

export interface CaseRow {
  id: string;
  fields: Omit<Case, "id">;
}

export const toCase = ({ id, fields }: CaseRow): Case => ({ ...fields, id });

/** The id of a case that was merged away resolves to the case that took its runs. */
export async function findCase(id: string): Promise<Case | null> {
  const [row] = await db().$queryRaw<
    CaseRow[]
  >`SELECT id, fields FROM "Case" WHERE id = (SELECT coalesce("mergedInto", id) FROM "Case" WHERE id = ${id})`;
  return row ? toCase(row) : null;
}

export async function mergedCaseIds(ids: string[]): Promise<Map<string, string>> {
  const rows = await db().$queryRaw<
    { id: string; mergedInto: string }[]
  >`SELECT id, "mergedInto" FROM "Case" WHERE id = ANY(${ids}::text[]) AND "mergedInto" IS NOT NULL`;
  return new Map(rows.map(({ id, mergedInto }) => [id, mergedInto]));
}

export interface CaseActivity {
  case: Case;
  /** When its latest runs on the main branch started, latest first, in epoch milliseconds. */
  times: number[];
}

async function activityWhere(filter: CaseFilter, condition: Sql): Promise<CaseActivity[]> {
  const rows = await db().$queryRaw<(CaseRow & { recent: number[] })[]>`
    SELECT id, fields, to_json(recent) AS recent FROM ${SUMMARISED_CASES} WHERE ${CURRENT} AND ${caseConditions(filter)} AND recent <> '{}' AND ${condition}`;
  return rows.map((row) => ({ case: toCase(row), times: row.recent }));
}

/** The cases that last ran in a span of time, or before it by no more than some multiples of their own recent span. */
export function casesLastSeen(filter: CaseFilter, { from, to, spans }: QuietSpan): Promise<CaseActivity[]> {
  return activityWhere(
    filter,
    sql`recent[1] BETWEEN ${from}::float8 - ${spans}::float8 * (recent[1] - recent[cardinality(recent)]) AND ${to}::float8`,
  );
}

export function casesOfTests(filter: CaseFilter, tests: string[]): Promise<CaseActivity[]> {
  return activityWhere(filter, sql`fields ->> 'test' = ANY(${tests}::text[])`);
}

export interface WorkloadRow {
  model: string;
  modelKey: string;
  isl: number | null;
  osl: number | null;
  hardware: number;
  cases: number;
  lastAt: Date;
}

/** Each model and pair of lengths that has a run under load. */
export function workloads(): Promise<WorkloadRow[]> {
  return db().$queryRaw<WorkloadRow[]>`
    SELECT min(model) AS model, "modelKey", isl, osl, count(hardware)::int AS hardware, sum(cases)::int AS cases, max(at) AS "lastAt" FROM (
      SELECT ${MODEL_NAME} AS model, "modelKey", isl, osl, hardware, count(*) AS cases, max("lastLoadAt") AS at FROM ${SUMMARISED_CASES}
      WHERE "lastLoadAt" IS NOT NULL AND "modelKey" IS NOT NULL AND kind <> 'accuracy' GROUP BY "modelKey", isl, osl, hardware) each_hardware
    GROUP BY "modelKey", isl, osl`;
}

export async function hardwareOfCases(): Promise<(string | null)[]> {
  const rows = await db().$queryRaw<
    { hardware: string | null }[]
  >`SELECT DISTINCT hardware FROM "Case" WHERE ${CURRENT} ORDER BY 1`;
  return rows.map(({ hardware }) => hardware);
}
