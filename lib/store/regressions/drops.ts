/** The drops of each sweep, and the runs that they are found in. */

import { memoize } from "es-toolkit";
import { sql } from "kysely";
import type { Drop } from "@/lib/domain/regressions/drop";
import type { RunReadings } from "@/lib/domain/regressions/readings";
import type { Db } from "@/lib/store/db";
import type { Given, Placeholders } from "@/lib/store/placeholder";
import { anyIn, bracketed, execute, insertRows, prepared, query, rowsOf } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";
import { windowBefore } from "@/lib/store/runs/history";
import { readings, toReadings } from "@/lib/store/runs/readings";
import { JUDGEMENTS_IF_REGRESSED } from "@/lib/store/runs/rows";
import { newId } from "@/lib/util/ids";
import { storableDeep } from "@/lib/util/text";

const sweepRuns = memoize((window: number) =>
  prepared(({ sweep, since }: Placeholders<{ sweep: string; since: string }>) => {
    const caseId = sql.ref<string>("CaseSummary.id");
    const own = query.selectFrom("Run").select("id").where("caseId", "=", caseId).where(counted("history"));
    const later = own.where("position", ">=", since);
    const latest = own.orderBy("position", "desc").orderBy("id", "desc").limit(1);
    const earlier = windowBefore(caseId, since, window).where(({ exists }) => exists(later));
    const ids = query
      .selectFrom("CaseSummary")
      .crossJoinLateral(later.unionAll(bracketed(latest)).unionAll(bracketed(earlier)).as("own"))
      .select("own.id")
      .where("sweep", "=", sweep);
    return readings.select(JUDGEMENTS_IF_REGRESSED).where("id", "=", anyIn(ids));
  }),
);

/**
 * A sweep's runs from a position on, with the window before it of each case that has any. Of the other cases, the
 * latest run is enough: it says whether they are still part of the sweep.
 */
export async function sweepRunsSince(tx: Db, sweep: string, since: string, window: number): Promise<RunReadings[]> {
  const rows = await sweepRuns(window)({ sweep, since }, tx);
  return rows.map((row) => Object.assign(toReadings(row), { judgements: row.judgements ?? [] }));
}

/** Removes the drops that had not ended by a position, and resolves to them in the order that they were found. */
export async function takeDrops(tx: Db, sweep: string, since: string): Promise<Drop[]> {
  const removing = query
    .deleteFrom("Drop")
    .where("sweep", "=", sweep)
    .where((row) => row("endedAt", "is", null).or("endedAt", ">=", since))
    .returning(["id", "detail"]);
  const rows = await rowsOf(
    query
      .with("removed", () => removing)
      .selectFrom("removed")
      .selectAll()
      .orderBy("id"),
    tx,
  );
  return rows.map(({ detail }) => detail);
}

export async function insertDrops(
  tx: Db,
  sweep: string,
  drops: { drop: Drop; endedAt: string | null }[],
): Promise<void> {
  if (drops.length === 0) return;
  const batch = newId();
  const rows = drops.map(({ drop, endedAt }, at) => ({
    // Ids sort in the order of finding, which says which of two open drops is the later.
    id: `${drop.confirmedAt} ${String(at).padStart(6, "0")} ${batch}`,
    sweep,
    caseIds: drop.members.map(({ caseId }) => caseId),
    endedAt,
    detail: drop,
  }));
  await execute(insertRows("Drop", storableDeep(rows)), tx);
}

/** The drops that any of these cases was judged in, and that had not ended by `since`. */
export function dropsOf(caseIds: Given<string[]>, since: string) {
  return query
    .selectFrom("Drop")
    .select("detail")
    .where(sql<boolean>`"caseIds" && ${caseIds}::text[]`)
    .where((row) => row("endedAt", "is", null).or("endedAt", ">=", since))
    .orderBy("id");
}
