import { sql } from "kysely";
import type { Case } from "@/lib/domain/regressions/trends";
import type { CaseFilter } from "@/lib/domain/runs/filters";
import { allOf, anyOf, firstOf, query, rowsOf } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";
import { caseConditions } from "./filter";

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
