/** Which regressions a webhook may be told of, and which it has been. */
import { orderBy, uniqBy } from "es-toolkit";
import { sql } from "kysely";
import type { Regression } from "@/lib/domain/regressions/regression";
import type { Db } from "@/lib/store/db";
import { anyOf, execute, insertRows, query, rowsOf } from "@/lib/store/query";
import { REGRESSION_COLUMNS, withRuns } from "@/lib/store/regressions/rows";
import { regressionsMatching } from "@/lib/store/regressions/triage";

/**
 * The open regressions that these runs may have confirmed. One point of a sweep can confirm another's, so it is those
 * of the runs' families that were confirmed on their build or later.
 */
export async function confirmedSince(runIds: string[]): Promise<Regression[]> {
  const families = query
    .selectFrom("Run")
    .select(["family", sql<string>`min(left(position, length(position) / 2))`.as("buildFirstAt")])
    .where("id", "=", anyOf(runIds))
    .where("branchRole", "=", "main")
    .groupBy("family");
  const candidates = query
    .selectFrom("Regression")
    .innerJoin("Run", "Run.id", "firstBadId")
    .innerJoin(families.as("posted"), "posted.family", "Run.family")
    .select("firstBadId")
    .whereRef("confirmedAt", ">=", "buildFirstAt");
  const open = regressionsMatching({}, sql<boolean>`"firstBadId" IN ${candidates}`)
    .select(REGRESSION_COLUMNS)
    .where("state", "=", "open")
    .orderBy("size", "desc")
    .orderBy("firstBadId");
  return withRuns(await rowsOf(open));
}

/**
 * Resolves to those that the webhook has not been told of, and notes that it now has. A regression's first bad run can
 * move, so it is known by having begun no later than the run at which its case and metric were last told of.
 */
export async function takeUntold<Each extends Regression>(tx: Db, webhookId: string, all: Each[]): Promise<Each[]> {
  if (all.length === 0) return [];
  const caseId = { in: all.map(({ firstBad }) => firstBad.caseId) };
  const rows = await tx.announcement.findMany({ where: { webhookId, caseId } });
  const toldAt = new Map(rows.map((row) => [`${row.caseId} ${row.metric}`, row.position]));
  const untold = all.filter(({ firstBad, metrics }) =>
    metrics.every(({ metric }) => (toldAt.get(`${firstBad.caseId} ${metric}`) ?? "") < firstBad.position),
  );
  const told = untold.flatMap(({ firstBad, metrics }) =>
    metrics.map(({ metric, confirmedIn }) => ({
      caseId: firstBad.caseId,
      webhookId,
      metric,
      position: (confirmedIn ?? firstBad).position,
    })),
  );
  const latest = uniqBy(orderBy(told, ["position"], ["desc"]), ({ caseId, metric }) => `${caseId} ${metric}`);
  if (latest.length > 0)
    await execute(
      insertRows("Announcement", latest).onConflict((conflict) =>
        conflict
          .columns(["webhookId", "caseId", "metric"])
          .doUpdateSet(({ ref }) => ({ position: ref("excluded.position") })),
      ),
      tx,
    );
  return untold;
}
