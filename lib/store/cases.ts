import type { CaseFilter } from "@/lib/domain/queries";
import type { Case } from "@/lib/domain/trends";
import { db, sql } from "./db";
import { CURRENT, caseConditions, SUMMARISED_CASES } from "./runs/filter";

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

/** The cases with no run since a time, and the other cases of their tests. */
export async function quietCases(filter: CaseFilter, since: number): Promise<CaseActivity[]> {
  const group = sql`coalesce(fields ->> 'test', id) || coalesce(hardware, '')`;
  const rows = await db().$queryRaw<(CaseRow & { recent: number[] })[]>`
    SELECT id, fields, to_json(recent) AS recent FROM ${SUMMARISED_CASES} WHERE ${CURRENT} AND ${caseConditions(filter)} AND recent <> '{}'
      AND ${group} IN (SELECT ${group} FROM ${SUMMARISED_CASES} WHERE recent[1] <= ${since}::float8)`;
  return rows.map((row) => ({ case: toCase(row), times: row.recent }));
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
    SELECT min(fields ->> 'model') AS model, "modelKey", isl, osl, count(DISTINCT hardware)::int AS hardware, count(*)::int AS cases, max("lastLoadAt") AS "lastAt"
    FROM ${SUMMARISED_CASES} WHERE "lastLoadAt" IS NOT NULL AND "modelKey" IS NOT NULL AND kind <> 'accuracy' GROUP BY "modelKey", isl, osl`;
}

export async function hardwareOfCases(): Promise<(string | null)[]> {
  const rows = await db().$queryRaw<
    { hardware: string | null }[]
  >`SELECT DISTINCT hardware FROM "Case" WHERE ${CURRENT} ORDER BY 1`;
  return rows.map(({ hardware }) => hardware);
}
