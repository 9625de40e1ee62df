import type { CaseFilter } from "@/lib/domain/queries";
import type { Case } from "@/lib/domain/trends";
import { db } from "./db";
import { COUNTED, caseConditions, MAIN_LINE } from "./runs/filter";

interface CaseRow {
  id: string;
  fields: Omit<Case, "id">;
}

const toCase = ({ id, fields }: CaseRow): Case => ({ ...fields, id });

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

export async function caseActivity(filter: CaseFilter, runsEach: number): Promise<CaseActivity[]> {
  const rows = await db().$queryRaw<(CaseRow & { times: number[] })[]>`
    SELECT id, fields, ARRAY(
      SELECT (extract(epoch FROM "startedAt") * 1000)::float8 FROM "Run" WHERE "caseId" = "Case".id AND ${COUNTED} AND ${MAIN_LINE} ORDER BY "startedAt" DESC LIMIT ${runsEach}) AS times
    FROM "Case" WHERE "mergedInto" IS NULL AND ${caseConditions(filter)}`;
  return rows.filter(({ times }) => times.length > 0).map((row) => ({ case: toCase(row), times: row.times }));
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
    SELECT min(fields ->> 'model') AS model, "modelKey", isl, osl, count(DISTINCT hardware)::int AS hardware, count(*)::int AS cases, max(latest.at) AS "lastAt"
    FROM "Case", LATERAL (SELECT "startedAt" AS at FROM "Run" WHERE "caseId" = "Case".id AND ${COUNTED} AND (brief ->> 'hasLoad')::boolean ORDER BY "startedAt" DESC LIMIT 1) latest
    WHERE "mergedInto" IS NULL AND "modelKey" IS NOT NULL AND kind <> 'accuracy' GROUP BY "modelKey", isl, osl`;
}

export async function hardwareOfCases(): Promise<(string | null)[]> {
  const rows = await db().$queryRaw<
    { hardware: string | null }[]
  >`SELECT DISTINCT hardware FROM "Case" WHERE "mergedInto" IS NULL ORDER BY 1`;
  return rows.map(({ hardware }) => hardware);
}
