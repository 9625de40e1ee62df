import { sql } from "kysely";
import type { Db } from "@/lib/store/db";
import { failingRunsOf } from "@/lib/store/failures/unresolved";
import { anyOf, count, query, rowsOf } from "@/lib/store/query";
import { IN_TREND } from "@/lib/store/regressions/trends";
import { counted, run } from "@/lib/store/runs/counting";
import { type ChangedCase, changedTable } from "./changes";

const RECENT_RUNS = 12;

const SEARCHED = sql<string>`lower(concat_ws(' ', id, fields ->> 'model', hardware, kind, isl || '/' || osl, 'concurrency ' || concurrency,
  framework, precision, fields ->> 'topology', fields ->> 'variant', array_to_string(tests, ' ')))`;

const SWEEP = sql<
  string | null
>`CASE WHEN study IS NULL THEN md5(jsonb_build_array("modelKey", hardware, kind, framework, precision,
  fields -> 'gpus', fields -> 'topology', fields -> 'variant', fields -> 'streaming')::text) END`;

export interface SummarisedCase extends ChangedCase {
  referencesBefore: number;
  regressedSince: boolean;
}

/** A case goes with its last run when that is deleted. */
function forgettingDeleted(cases: ChangedCase[]) {
  return query
    .deleteFrom("CaseSummary")
    .where("id", "=", anyOf(cases.map(({ caseId }) => caseId)))
    .where(sql<boolean>`(SELECT id FROM "Case" WHERE id = "CaseSummary".id) IS NULL`);
}

export function summariseCases(tx: Db, cases: ChangedCase[]): Promise<SummarisedCase[]> {
  const [caseId, since] = [sql.ref<string>("changed.caseId"), sql.ref<string>("changed.since")];
  const own = query.selectFrom("Run").where("caseId", "=", caseId);
  const tally = own.select([
    count(counted("reference")).as("references"),
    count(run.and([counted("reference"), run("position", "<", since)])).as("referencesBefore"),
    sql<boolean>`coalesce(bool_or(regressed AND position >= ${since}), FALSE)`.as("regressedSince"),
    sql<boolean>`coalesce(bool_or(scored), FALSE)`.as("scored"),
    sql<string[]>`coalesce(array_agg(DISTINCT "testKey") FILTER (WHERE "testKey" IS NOT NULL), '{}')`.as("tests"),
  ]);
  const latest = own.orderBy("startedAt", "desc");
  const recent = latest.select(sql`extract(epoch FROM "startedAt") * 1000`.as("at")).where(IN_TREND);
  const loads = latest.select("startedAt").where(counted("build")).where(sql<boolean>`(brief ->> 'hasLoad')::boolean`);
  const columns = ["usableRuns", "tests", "scored", "search", "recent", "lastLoadAt", "failing", "sweep"] as const;
  return rowsOf(
    query
      .with("forgotten", () => forgettingDeleted(cases))
      .with("tallied", () => query.selectFrom(changedTable(cases)).crossJoinLateral(tally.as("own")).selectAll())
      .with("saved", (statement) =>
        statement
          .insertInto("CaseSummary")
          .columns(["id", ...columns])
          .expression(
            statement
              .selectFrom("tallied as changed")
              .innerJoin("Case", "Case.id", "changed.caseId")
              .select(["id", "references", "tests", "scored", SEARCHED.as("search")])
              .select(sql`ARRAY${recent.limit(RECENT_RUNS)}`.as("recent"))
              .select(loads.limit(1).as("lastLoadAt"))
              .select(sql`ARRAY${failingRunsOf(caseId)}`.as("failing"))
              .select(SWEEP.as("sweep")),
          )
          .onConflict((conflict) =>
            conflict
              .column("id")
              .doUpdateSet(Object.fromEntries(columns.map((name) => [name, sql.ref(`excluded.${name}`)]))),
          ),
      )
      .selectFrom("tallied")
      .select(["caseId", "since", "referencesBefore", "regressedSince"]),
    tx,
  );
}
