import { uniq } from "es-toolkit";
import type { MetricRegression, Regression, RegressionRank } from "@/lib/domain/regressions/regression";
import { type Db, sql } from "@/lib/store/db";
import { anyOf, execute, insertRows } from "@/lib/store/query";
import { summaries, summariesOf } from "@/lib/store/runs/rows";
import type { Tables } from "@/lib/store/tables";
import { isPresent } from "@/lib/util/collections";
import { storableDeep } from "@/lib/util/text";

export const REGRESSION_COLUMNS = sql`"caseId", "firstBadId", "runsBefore", episodes`;

export type RegressionRow = Pick<Tables["Regression"], "caseId" | "firstBadId" | "runsBefore" | "episodes">;

/** Only a regressed run's judgements are needed, and they are most of a row. */
export const judgedSummaries = summaries.select((row) =>
  row.case().when("regressed", "=", true).then(row.ref("judgements")).end().as("judgements"),
);

export async function insertRegressions(tx: Db, regressions: (Regression & RegressionRank)[]): Promise<void> {
  if (regressions.length === 0) return;
  const rows = regressions.map(
    ({ firstBad, episodes, ...rest }): RegressionRow & { startedAt: string; position: string } => ({
      ...rest,
      caseId: firstBad.caseId,
      firstBadId: firstBad.id,
      startedAt: firstBad.startedAt,
      position: firstBad.position,
      episodes: episodes.map(({ metric, lastGood, recoveredIn }) => ({
        metric,
        lastGoodId: lastGood?.id,
        recoveredInId: recoveredIn?.id,
      })),
    }),
  );
  // A run that moved while this was worked out can clash, and its own change is still in the queue.
  await execute(
    insertRows("Regression", storableDeep(rows)).onConflict((conflict) => conflict.doNothing()),
    tx,
  );
}

/** Puts the runs in place of their ids. A row whose run has been judged otherwise since is left out. */
export async function withRuns<Row extends RegressionRow>(
  tx: Db,
  rows: Row[],
): Promise<(Omit<Row, "episodes"> & Regression)[]> {
  if (rows.length === 0) return [];
  const firstBadIds = rows.map(({ firstBadId }) => firstBadId);
  const others = rows.flatMap(({ episodes }) => episodes.flatMap((each) => [each.lastGoodId, each.recoveredInId]));
  const read = await summariesOf(
    judgedSummaries.where("id", "=", anyOf(uniq([...firstBadIds, ...others.filter(isPresent)]))),
    tx,
  );
  const runs = new Map(read.map((run) => [run.id, run]));
  const runWith = (id = ""): MetricRegression["lastGood"] => runs.get(id) ?? null;
  return rows.flatMap((row) => {
    const firstBad = runWith(row.firstBadId);
    if (firstBad?.caseId !== row.caseId) return [];
    const episodes = row.episodes.flatMap(({ metric, lastGoodId, recoveredInId }): MetricRegression[] => {
      const judgement = firstBad.judgements.find((each) => each.metric === metric);
      const [lastGood, recoveredIn] = [runWith(lastGoodId), runWith(recoveredInId)];
      return judgement ? [{ metric, firstBad, judgement, lastGood, recoveredIn, runIds: [] }] : [];
    });
    return episodes.length > 0 ? [{ ...row, firstBad, episodes }] : [];
  });
}
