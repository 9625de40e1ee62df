import { sql } from "kysely";
import type { Stretch } from "@/lib/domain/regressions/regression";
import type { Db } from "@/lib/store/db";
import { anyIn, bracketed, query, rowsOf } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";
import { summariesOf } from "@/lib/store/runs/rows";
import type { SummarisedCase } from "@/lib/store/summaries/cases";
import { changedTable } from "@/lib/store/summaries/changes";
import { groupBy } from "@/lib/util/collections";
import { judgedSummaries, withRuns } from "./rows";

/** The last good run is sought among this many, since the latest may lack the metric. */
const RUNS_BEFORE = 10;

/** Removes the regressions that the changes may alter, and gives what is needed to find them again. */
export async function takeStretches(tx: Db, cases: SummarisedCase[]): Promise<Stretch[]> {
  const removed = await rowsOf(
    query
      .with("removed", (statement) =>
        statement
          .deleteFrom("Regression")
          .where(({ exists, selectFrom }) =>
            exists(
              selectFrom(changedTable(cases))
                .select("since")
                .whereRef("changed.caseId", "=", "Regression.caseId")
                .where((row) => row("recoveredAt", "is", null).or("recoveredAt", ">=", row.ref("since"))),
            ),
          )
          .returningAll(),
      )
      .selectFrom("removed")
      .innerJoin(changedTable(cases), "changed.caseId", "removed.caseId")
      .selectAll("removed")
      .whereRef("position", "<", "since")
      .orderBy("runsBefore"),
    tx,
  );
  const standing = groupBy(await withRuns(tx, removed), ({ caseId }) => caseId);
  const followed = cases.filter(({ caseId, regressedSince }) => regressedSince || standing.has(caseId));
  if (followed.length === 0) return [];
  const since = sql.ref<string>("since");
  const own = query
    .selectFrom("Run")
    .select("id")
    .where("caseId", "=", sql.ref<string>("changed.caseId"))
    .where(counted("reference"));
  const before = own.where("position", "<", since).orderBy("position", "desc").orderBy("id", "desc").limit(RUNS_BEFORE);
  const stretch = own.where("position", ">=", since).unionAll(bracketed(before));
  const ids = query.selectFrom(changedTable(followed)).crossJoinLateral(stretch.as("own")).select("id");
  const all = await summariesOf(judgedSummaries.where("id", "=", anyIn(ids)).orderBy("position").orderBy("id"), tx);
  const runs = groupBy(all, ({ caseId }) => caseId);
  return followed.map(({ caseId, since, referencesBefore }) => ({
    since,
    runs: runs.get(caseId) ?? [],
    usableBefore: referencesBefore,
    standing: standing.get(caseId) ?? [],
  }));
}
