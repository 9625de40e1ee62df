import { sql } from "kysely";
import type { Drop } from "@/lib/domain/regressions/drop";
import { NEARBY_RUNS, type Stretch } from "@/lib/domain/regressions/regression";
import type { Db } from "@/lib/store/db";
import { anyIn, bracketed, count, query, rowsOf } from "@/lib/store/query";
import { counted, run } from "@/lib/store/runs/counting";
import { summariesOf, summariesWithRegressions } from "@/lib/store/runs/rows";
import type { SummarisedCase } from "@/lib/store/summaries/cases";
import { type ChangedCase, changedTable } from "@/lib/store/summaries/changes";
import { groupBy } from "@/lib/util/collections";
import { dropsOf } from "./drops";
import { withRuns } from "./rows";

const SINCE = sql.ref<string>("changed.since");
const ownRuns = query
  .selectFrom("Run")
  .where("caseId", "=", sql.ref<string>("changed.caseId"))
  .where(counted("reference"));
const runsBefore = ownRuns.where("position", "<", SINCE).orderBy("position", "desc").orderBy("id", "desc");

/** For each case, the position `NEARBY_RUNS` before its change, and what the runs from there on are like. */
function stepBack(tx: Db, cases: ChangedCase[]) {
  const positionBack = (runs: number) =>
    sql<string>`coalesce(${runsBefore
      .select("position")
      .offset(runs - 1)
      .limit(1)}, '')`;
  const marks = query.selectNoFrom([positionBack(NEARBY_RUNS).as("start"), positionBack(2 * NEARBY_RUNS).as("edge")]);
  const start = sql.ref<string>("start");
  const nearby = ownRuns
    .select(count(run.and([run("position", ">=", start), run("position", "<", SINCE)])).as("stepped"))
    .select(sql<boolean | null>`min("profileKey") <> max("profileKey")`.as("settingsVary"))
    .where("position", ">=", sql.ref<string>("edge"));
  return rowsOf(
    query
      .selectFrom(changedTable(cases))
      // OFFSET 0 has each position looked up once, and not wherever it is used.
      .crossJoinLateral(marks.offset(0).as("marks"))
      .crossJoinLateral(nearby.as("nearby"))
      .select(["caseId", "start as since", "stepped", "settingsVary"]),
    tx,
  );
}

/** Removes the regressions that had not recovered by each case's position, and resolves to them, oldest first. */
function removeUnsettled(tx: Db, cases: ChangedCase[]) {
  const removing = query
    .deleteFrom("Regression")
    .using(changedTable(cases))
    .whereRef("changed.caseId", "=", "Regression.caseId")
    .where((row) => row("recoveredAt", "is", null).or("recoveredAt", ">=", SINCE))
    .returning(["Regression.caseId", "firstBadId", "runsBefore", "episodes", "position", "since"]);
  return rowsOf(
    query
      .with("removed", () => removing)
      .selectFrom("removed")
      .selectAll()
      .orderBy("runsBefore"),
    tx,
  );
}

function runsFrom(tx: Db, cases: ChangedCase[]) {
  const stretch = ownRuns
    .select("id")
    .where("position", ">=", SINCE)
    .unionAll(bracketed(runsBefore.select("id").limit(NEARBY_RUNS)));
  const ids = query.selectFrom(changedTable(cases)).crossJoinLateral(stretch.as("own")).select("id");
  return summariesOf(summariesWithRegressions.where("id", "=", anyIn(ids)).orderBy("position").orderBy("id"), tx);
}

export interface TakenStretch extends Omit<Stretch, "drops"> {
  caseId: string;
  drops: Drop[];
}

/** Removes the regressions that the changes may alter, and gives what is needed to find them again. */
export async function takeStretches(tx: Db, changed: SummarisedCase[]): Promise<TakenStretch[]> {
  const summaryOf = new Map(changed.map((each) => [each.caseId, each]));
  const cases = await stepBack(tx, changed);
  const removed = await removeUnsettled(tx, cases);
  const since = cases.map((each) => each.since).sort()[0] ?? "";
  const drops = (await rowsOf(dropsOf([...summaryOf.keys()], since), tx)).map(({ detail }) => detail);
  const unsettled = new Set([...removed, ...drops.flatMap(({ members }) => members)].map(({ caseId }) => caseId));
  const followed = cases.filter(
    ({ caseId, settingsVary }) => settingsVary || unsettled.has(caseId) || summaryOf.get(caseId)?.regressedSince,
  );
  if (followed.length === 0) return [];
  const begunBefore = removed.filter(({ position, since }) => position < since);
  const standing = groupBy(await withRuns(begunBefore, tx), ({ caseId }) => caseId);
  const runs = groupBy(await runsFrom(tx, followed), ({ caseId }) => caseId);
  return followed.map(({ caseId, since, stepped }) => ({
    caseId,
    since,
    runs: runs.get(caseId) ?? [],
    runsBefore: (summaryOf.get(caseId)?.referencesBefore ?? 0) - stepped,
    standing: standing.get(caseId) ?? [],
    drops,
  }));
}
