import { sql, type Updateable } from "kysely";
import type { LiveState } from "@/lib/domain/live/live-run";
import { type Db, db } from "@/lib/store/db";
import { execute, firstOf, insertRows, query, rowsOf, updateRows } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";

export type LiveRow = Tables["LiveRun"];

const LISTED = ["id", "state", "status", "runIds", "refusal", "postedBy", "startedAt", "updatedAt"] as const;
export type ListedRow = Pick<LiveRow, (typeof LISTED)[number]>;

const withId = (id: string) => query.selectFrom("LiveRun").where("id", "=", id);

/** Those that run come first, and then the latest. */
export function liveRows(states: readonly LiveState[], offset: number, limit: number): Promise<ListedRow[]> {
  const matching = query.selectFrom("LiveRun").select(LISTED).where("state", "in", states);
  return rowsOf(
    matching
      .orderBy(sql`state = 'running'`, "desc")
      .orderBy("startedAt", "desc")
      .orderBy("id")
      .offset(offset)
      .limit(limit),
  );
}

export const shownLiveRow = (id: string) => firstOf(withId(id).select([...LISTED, "detail"]));

export const liveRowToPost = (id: string) => firstOf(withId(id).select([...LISTED, "fields", "files"]));

export function lockLiveRow(tx: Db, id: string) {
  const columns = ["state", "postedBy", "bytes", "alarmed", "runIds", "staleRunIds", "updatedAt"] as const;
  return firstOf(withId(id).select(columns).forUpdate(), tx);
}

export const countRunning = (tx: Db): Promise<number> => tx.liveRun.count({ where: { state: "running" } });

export async function insertLiveRow(
  tx: Db,
  row: Pick<LiveRow, "id" | "postedBy" | "fields" | "status">,
): Promise<void> {
  const [now, none] = [new Date(), { files: [], alarmed: [], runIds: [], staleRunIds: [] }];
  await execute(insertRows("LiveRun", [{ ...row, ...none, state: "running", startedAt: now, updatedAt: now }]), tx);
}

export async function updateLiveRow(
  tx: Db,
  id: string,
  changes: Omit<Updateable<LiveRow>, "bytes"> & { bytes?: number },
): Promise<void> {
  await execute(updateRows("LiveRun", [{ id, ...changes }]), tx);
}

/** Takes one that has been silent since a time, unless another server took it after `claimedBefore`. */
export async function claimSilent(since: Date, claimedBefore: Date): Promise<string | null> {
  const where = {
    state: "running",
    updatedAt: { lt: since },
    OR: [{ claimedAt: null }, { claimedAt: { lt: claimedBefore } }],
  };
  const found = await db().liveRun.findFirst({ where, select: { id: true } });
  const claimed =
    found && (await db().liveRun.updateMany({ where: { ...where, ...found }, data: { claimedAt: new Date() } }));
  return found && claimed?.count ? found.id : null;
}

export function withStaleRuns() {
  return rowsOf(
    query
      .selectFrom("LiveRun")
      .select(["id", "postedBy", "runIds", "staleRunIds"])
      .where(sql<boolean>`cardinality("staleRunIds") > 0`),
  );
}

export async function forgetStaleRuns(id: string, deleted: string[]): Promise<void> {
  const left = sql<string[]>`ARRAY(SELECT unnest("staleRunIds") EXCEPT SELECT unnest(${deleted}::text[]))`;
  await execute(query.updateTable("LiveRun").set({ staleRunIds: left }).where("id", "=", id));
}
