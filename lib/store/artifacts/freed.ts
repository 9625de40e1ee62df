/**
 * The files of deleted runs. A post stores its bytes before its rows, so it may have stored the very bytes that are
 * being erased. A freed file therefore keeps its row, marked as dropped: the post's transaction sees that, and the
 * post stores the file again.
 */
import { chunk } from "es-toolkit";
import { sql } from "kysely";
import { type Db, transaction } from "@/lib/store/db";
import { anyOf, execute, insertRows, listOf, query, rowsOf } from "@/lib/store/query";
import { storableDeep } from "@/lib/util/text";
import { dropArtifact } from "./files";
import type { NotedFile } from "./unlisted";

const ERASED_AT_ONCE = 16;

/** Marks those that no upload has. The caller holds off every writer of runs, and so of uploads. */
export async function freeUnused(tx: Db, hashes: string[]): Promise<{ bytes: number }[]> {
  if (hashes.length === 0) return [];
  // One pass over the uploads, however many files. An index for this would cost every post.
  const used = query.selectFrom("Upload").select(sql<string>`jsonb_array_elements(files) ->> 'sha256'`.as("value"));
  const unused = query
    .selectFrom(listOf(hashes).as("given"))
    .select("value")
    .except(query.selectFrom(used.as("used")).select("value").where("value", "=", anyOf(hashes)));
  const locked = query
    .selectFrom("Artifact")
    .select("sha256")
    .where("sha256", "=", anyOf((await rowsOf(unused, tx)).map(({ value }) => value)))
    .orderBy("sha256")
    .forUpdate();
  const marking = query.updateTable("Artifact").set({ freed: "waiting", droppedAt: new Date(), marks: null });
  const rows = await rowsOf(marking.where("sha256", "in", locked).returning("bytes"), tx);
  return rows.map(({ bytes }) => ({ bytes: Number(bytes) }));
}

/** Marks those that have no row, and so no upload. The caller holds off every writer of runs, as for `freeUnused`. */
export async function freeUnlisted(tx: Db, files: NotedFile[]): Promise<void> {
  const now = new Date();
  const rows = storableDeep(files).map((file) => ({ ...file, createdAt: now, droppedAt: now, freed: "waiting" }));
  await execute(
    insertRows("Artifact", rows).onConflict((conflict) => conflict.doNothing()),
    tx,
  );
}

/** Under their rows' locks. A post takes those before it stores a marked file, so what it stores is never erased. */
async function eraseSome(tx: Db, hashes: string[]): Promise<void> {
  const waiting = query.selectFrom("Artifact").select("sha256").where("freed", "=", "waiting");
  const rows = await rowsOf(waiting.where("sha256", "=", anyOf(hashes)).orderBy("sha256").forUpdate(), tx);
  const erased = rows.map(({ sha256 }) => sha256);
  for (const outcome of await Promise.allSettled(erased.map(dropArtifact)))
    if (outcome.status === "rejected") throw outcome.reason;
  await execute(query.updateTable("Artifact").set({ freed: "erased" }).where("sha256", "=", anyOf(erased)), tx);
}

/** Erases every freed file, so also those that a kill or an outage of the bucket left. */
export async function eraseFreed(): Promise<void> {
  const rows = await rowsOf(query.selectFrom("Artifact").select("sha256").where("freed", "=", "waiting"));
  const hashes = rows.map(({ sha256 }) => sha256);
  for (const batch of chunk(hashes, ERASED_AT_ONCE)) await transaction((tx) => eraseSome(tx, batch));
}
