/** The queue of cases, sweeps and builds whose summaries are out of date. */
import { type Expression, sql } from "kysely";
import { type Db, lock } from "@/lib/store/db";
import { anyOf, execute, prepared, query, rowsOf, tableOf } from "@/lib/store/query";

export interface ChangedCase {
  caseId: string;
  /** The case's runs before this position are as they were. */
  since: string;
}

export const changedTable = (cases: ChangedCase[]) => tableOf(cases, { caseId: "text", since: "text" }).as("changed");

/** Queues the cases and builds of the runs in a table. */
export function notingChanges(
  runs: Expression<{ caseId: string; build: string | null; position: string }>,
  into: Pick<typeof query, "insertInto"> = query,
) {
  const changes = query
    .selectFrom(sql<{ caseId: string; build: string | null; position: string }>`${runs}`.as("runs"))
    .select(({ fn }) => ["caseId", "build", fn.min("position").as("since")])
    .groupBy(sql`GROUPING SETS ("caseId", build)`)
    .having(({ fn }) => fn.coalesce("caseId", "build"), "is not", null);
  return into.insertInto("Change").columns(["caseId", "build", "since"]).expression(changes);
}

/** Queues the sweeps of these cases, as their summaries have them. */
export async function noteSweepsOf(tx: Db, cases: ChangedCase[]): Promise<void> {
  const sweeps = query
    .selectFrom(changedTable(cases))
    .innerJoin("CaseSummary", "CaseSummary.id", "changed.caseId")
    .select(({ fn }) => ["sweep", fn.min("since").as("since")])
    .where("CaseSummary.id", "=", anyOf(cases.map(({ caseId }) => caseId)))
    .where("sweep", "is not", null)
    .groupBy("sweep");
  await execute(query.insertInto("Change").columns(["sweep", "since"]).expression(sweeps), tx);
}

const lastChangeAndStaleRun = prepared(() =>
  query.selectNoFrom(({ selectFrom }) => [
    selectFrom("Change").select("id").orderBy("id", "desc").limit(sql.lit(1)).as("lastChange"),
    // In the index's order, or the planner would seek a stale run through all the others.
    selectFrom("Run")
      .select("caseId")
      .where("stale", "=", sql.lit(true))
      .orderBy("caseId")
      .limit(sql.lit(1))
      .as("stale"),
  ]),
);

/** The last change that waits to be summarised, and whether any run waits to be judged. */
export async function backlog(): Promise<{ lastChange: bigint | null; hasStaleRuns: boolean }> {
  const [row] = await lastChangeAndStaleRun({});
  return { lastChange: row?.lastChange ?? null, hasStaleRuns: Boolean(row?.stale) };
}

/** One summariser works at a time. A write that it does not see leaves a row of its own for the next. */
export function lockSummaries(tx: Db): Promise<void> {
  return lock(tx, ["summaries"]);
}

/** Takes some cases, sweeps or builds off the queue, each with the earliest position that changed. */
export function takeChanged(tx: Db, column: "caseId" | "sweep" | "build", upTo: bigint | null, limit: number) {
  const all = query.selectFrom("Change").select(column).distinct();
  const some = upTo === null ? all : all.where("id", "<=", upTo);
  return rowsOf(
    query
      .with("taken", (statement) =>
        statement
          .deleteFrom("Change")
          .where(column, "in", some.where(column, "is not", null).limit(limit))
          .returning((row) => [row.ref(column).$notNull().as("name"), "since"]),
      )
      .selectFrom("taken")
      .select(({ fn }) => ["name", fn.min("since").as("since")])
      .groupBy("name"),
    tx,
  );
}
