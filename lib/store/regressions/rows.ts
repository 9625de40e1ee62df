import { uniq } from "es-toolkit";
import type { Regression, RegressionRank } from "@/lib/domain/regressions/regression";
import type { Db } from "@/lib/store/db";
import { anyOf, execute, insertRows } from "@/lib/store/query";
import { summaries, summariesOf } from "@/lib/store/runs/rows";
import type { Tables } from "@/lib/store/tables";
import { isPresent } from "@/lib/util/collections";
import { storableDeep } from "@/lib/util/text";

export const REGRESSION_COLUMNS = ["caseId", "firstBadId", "runsBefore", "episodes"] as const;
type RegressionRow = Pick<Tables["Regression"], (typeof REGRESSION_COLUMNS)[number]>;

export async function insertRegressions(tx: Db, regressions: (Regression & RegressionRank)[]): Promise<void> {
  if (regressions.length === 0) return;
  const rows = regressions.map(({ firstBad, metrics, firstBadBuild, ...rest }) => ({
    caseId: firstBad.caseId,
    firstBadId: firstBad.id,
    startedAt: firstBad.startedAt,
    position: firstBad.position,
    onset: firstBadBuild,
    episodes: metrics.map(({ firstBad: _, lastGood, recoveredIn, confirmedIn, ...numbers }) => ({
      ...numbers,
      lastGoodId: lastGood?.id,
      recoveredInId: recoveredIn?.id,
      confirmedInId: confirmedIn?.id,
    })),
    ...rest,
  }));
  // A run that moved while this was worked out can clash, and its own change is still in the queue.
  await execute(
    insertRows("Regression", storableDeep(rows)).onConflict((conflict) => conflict.doNothing()),
    tx,
  );
}

/** Puts the runs in place of their ids. A row whose run has moved to another case since is left out. */
export async function withRuns<Row extends RegressionRow>(rows: Row[], tx?: Db): Promise<(Row & Regression)[]> {
  if (rows.length === 0) return [];
  const ids = rows.flatMap(({ firstBadId, episodes }) => [
    firstBadId,
    ...episodes.flatMap((each) => [each.lastGoodId, each.recoveredInId, each.confirmedInId]),
  ]);
  const read = await summariesOf(summaries.where("id", "=", anyOf(uniq(ids.filter(isPresent)))), tx);
  const runs = new Map(read.map((run) => [run.id, run]));
  return rows.flatMap((row) => {
    const firstBad = runs.get(row.firstBadId);
    if (firstBad?.caseId !== row.caseId) return [];
    const metrics = row.episodes.map(({ lastGoodId = "", recoveredInId = "", confirmedInId = "", ...numbers }) => ({
      ...numbers,
      firstBad,
      lastGood: runs.get(lastGoodId) ?? null,
      recoveredIn: runs.get(recoveredInId) ?? null,
      confirmedIn: runs.get(confirmedInId) ?? null,
    }));
    return [{ ...row, firstBad, metrics }];
  });
}
