import { sql } from "kysely";
import type { ListEntry, PlanRow } from "@/lib/domain/release/plans";
import { type Db, db, fromJson, toJson, transaction } from "@/lib/store/db";
import { execute, insertRows, query, rowsOf } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";

export interface PlanContent {
  hardware: string[];
  entries: ListEntry[];
}

export interface StoredPlan extends PlanContent, Omit<PlanRow, "tests"> {
  source: string;
}

const plans = query.selectFrom("PlanRevision as plan");
const TEST_COUNT = sql<number>`(SELECT count(DISTINCT entry ->> 'test')::int FROM jsonb_array_elements(entries -> 'entries') entry)`;

async function planRows(chosen: typeof plans): Promise<PlanRow[]> {
  const rows = await rowsOf(
    chosen
      .select(["name", "revision", "author", "createdAt", TEST_COUNT.as("tests")])
      .select(({ ref }) => ref("entries", "->").key("hardware").as("hardware"))
      .orderBy("createdAt", "desc")
      .orderBy("revision", "desc"),
  );
  return rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }));
}

/** Each at its latest revision, the most recently changed first. */
export function listPlans(): Promise<PlanRow[]> {
  return planRows(
    plans.where("revision", "=", ({ selectFrom }) =>
      selectFrom("PlanRevision")
        .select(({ fn }) => fn.max("revision").as("latest"))
        .whereRef("name", "=", "plan.name"),
    ),
  );
}

export function planRevisions(name: string): Promise<PlanRow[]> {
  return planRows(plans.where("name", "=", name));
}

export async function findPlan(name: string, revision?: number, tx: Db = db()): Promise<StoredPlan | null> {
  const row = await tx.planRevision.findFirst({ where: { name, revision }, orderBy: { revision: "desc" } });
  return row && { ...row, createdAt: row.createdAt.toISOString(), ...fromJson<PlanContent>(row.entries) };
}

export async function insertPlan(tx: Db, { hardware, entries, ...row }: Omit<StoredPlan, "createdAt">): Promise<void> {
  await tx.planRevision.createMany({ data: { ...row, entries: toJson({ hardware, entries }) } });
}

/** `hardware` is kept as it was typed, since a waiver's platform is matched against that. */
export function insertPlannedTests(
  build: string,
  hardware: string | null,
  tests: string[],
  branch: string,
): Promise<void> {
  const shared = { build, hardware: hardware ?? "", branch, plannedAt: new Date() };
  const rows = (tests.length > 0 ? tests : [""]).map((testKey) => ({ testKey, ...shared }));
  return transaction(async (tx) => {
    await execute(
      insertRows("PlannedTest", rows).onConflict((conflict) => conflict.doNothing()),
      tx,
    );
    await tx.change.createMany({ data: { build } });
  });
}

/** On every branch. A row with no test is a job that selected nothing. */
export function plannedRowsOf(build: string): Promise<Tables["PlannedTest"][]> {
  return db().plannedTest.findMany({ where: { build }, orderBy: [{ hardware: "asc" }, { testKey: "asc" }] });
}

export async function deleteEmptySelections(tx: Db, build: string): Promise<number> {
  await tx.change.createMany({ data: { build } });
  return (await tx.plannedTest.deleteMany({ where: { build, testKey: "" } })).count;
}
