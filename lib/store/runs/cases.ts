import { sql } from "kysely";
import type { Case } from "@/lib/domain/regressions/trends";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import type { CaseFilter } from "@/lib/domain/runs/filters";
import type { Db } from "@/lib/store/db";
import type { Placeholders } from "@/lib/store/placeholder";
import { allOf, anyOf, execute, prepared, query, rowsOf } from "@/lib/store/query";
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

const currentCase = prepared(({ id }: Placeholders<{ id: string }>) => {
  const cases = query.selectFrom("Case");
  const current = cases.select(({ fn }) => fn.coalesce("mergedInto", "id").as("id")).where("id", "=", id);
  return cases.select(["id", "fields"]).where("id", "=", current);
});

/** The id of a case that was merged away resolves to the case that took its runs. */
export async function findCase(id: string): Promise<Case | null> {
  const [row] = await currentCase({ id });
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

export async function hardwareOfCases({ inStudies = false } = {}): Promise<(string | null)[]> {
  const cases = casesMatching().where("Case.study", inStudies ? "is not" : "is", null);
  const rows = await rowsOf(cases.select("hardware").distinct().orderBy("hardware"));
  return rows.map(({ hardware }) => hardware);
}

export const CASE_COLUMNS = [
  "modelKey",
  "hardware",
  "kind",
  "concurrency",
  "precision",
  "framework",
  "isl",
  "osl",
] as const;

/** A case has the spellings and the test of its first run. Where no run has those now, it takes the next one's. */
export async function renameCases(tx: Db, ids: string[]): Promise<void> {
  const own = query.selectFrom("Run").where("caseId", "=", sql.ref<string>("outdated.id"));
  const names = [...CASE_FIELDS, "test"].map((name) => sql`${sql.lit(name)}, brief -> ${sql.lit(name)}`);
  const first = own
    .select([...CASE_COLUMNS, sql<CaseRow["fields"]>`jsonb_build_object(${sql.join(names)})`.as("fields")])
    .orderBy("receivedAt")
    .orderBy("position")
    .limit(1);
  const renamed = query
    .selectFrom("Case as outdated")
    .crossJoinLateral(first.as("first"))
    .select("outdated.id")
    .selectAll("first")
    .where("outdated.id", "=", anyOf(ids))
    // LIMIT has the planner look each case's runs up, and stop at the first that fits.
    .where(sql<boolean>`${own.select("id").where(sql<boolean>`brief @> outdated.fields`).limit(1)} IS NULL`);
  await execute(
    query
      .updateTable("Case")
      .from(renamed.as("new"))
      .set(Object.fromEntries([...CASE_COLUMNS, "fields"].map((name) => [name, sql.ref(`new.${name}`)])))
      .whereRef("Case.id", "=", "new.id"),
    tx,
  );
}
