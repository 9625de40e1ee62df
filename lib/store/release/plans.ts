import type { ListEntry, PlannedTests, PlanRow } from "@/lib/domain/release/plans";
import { type Db, db, fromJson, type Sql, sql, toJson, transaction } from "@/lib/store/db";
import { execute, insertRows } from "@/lib/store/query";

export interface PlanContent {
  hardware: string[];
  entries: ListEntry[];
}

export interface StoredPlan extends PlanContent, Omit<PlanRow, "tests"> {
  source: string;
}

async function planRows(condition: Sql): Promise<PlanRow[]> {
  const rows = await db().$queryRaw<(Omit<PlanRow, "createdAt"> & { createdAt: Date })[]>`
    SELECT name, revision, author, "createdAt", entries -> 'hardware' AS hardware,
      (SELECT count(DISTINCT entry ->> 'test')::int FROM jsonb_array_elements(entries -> 'entries') entry) AS tests
    FROM "PlanRevision" plan WHERE ${condition} ORDER BY "createdAt" DESC, revision DESC`;
  return rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }));
}

/** Each at its latest revision, the most recently changed first. */
export function listPlans(): Promise<PlanRow[]> {
  return planRows(sql`revision = (SELECT max(revision) FROM "PlanRevision" WHERE name = plan.name)`);
}

export function planRevisions(name: string): Promise<PlanRow[]> {
  return planRows(sql`name = ${name}`);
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
  branch = "",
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

export async function plannedTestsOf(build: string): Promise<PlannedTests> {
  const rows = await db().plannedTest.findMany({
    where: { build },
    orderBy: [{ hardware: "asc" }, { testKey: "asc" }],
  });
  const all = rows.map(({ testKey, hardware }) => ({ test: testKey, hardware: hardware || null }));
  return {
    build,
    tests: all.filter(({ test }) => test !== ""),
    emptySelections: all.filter(({ test }) => test === "").map(({ hardware }) => hardware),
  };
}

export async function deleteEmptySelections(tx: Db, build: string): Promise<number> {
  await tx.change.createMany({ data: { build } });
  return (await tx.plannedTest.deleteMany({ where: { build, testKey: "" } })).count;
}
