/** The large uploads whose runs are not all stored yet. */
import { sql } from "kysely";
import type { Db } from "@/lib/store/db";
import { anyOf, execute, firstOf, query, rowsOf } from "@/lib/store/query";

const imports = query.selectFrom("Import").select("uploadId");

export async function beginImport(tx: Db, uploadId: string): Promise<void> {
  await execute(query.insertInto("Import").values({ uploadId, aliveAt: new Date() }), tx);
}

/** False once it has ended, as when another server finished it. Until the transaction ends, it then cannot. */
export async function goOnWithImport(tx: Db, uploadId: string): Promise<boolean> {
  return (
    (await execute(query.updateTable("Import").set({ aliveAt: new Date() }).where("uploadId", "=", uploadId), tx)) > 0
  );
}

export async function endImport(uploadId: string): Promise<void> {
  await execute(query.deleteFrom("Import").where("uploadId", "=", uploadId));
}

export async function isUnfinished(uploadId: string): Promise<boolean> {
  return Boolean(await firstOf(imports.where("uploadId", "=", uploadId)));
}

/** Takes over those that no server has worked on since then. */
export async function takeImportsIdleSince(time: Date): Promise<string[]> {
  const taking = query.updateTable("Import").set({ aliveAt: new Date() }).where("aliveAt", "<=", time);
  return (await rowsOf(taking.returning("uploadId"))).map(({ uploadId }) => uploadId);
}

export async function isImportingAny(tx: Db, runIds: string[]): Promise<boolean> {
  const listing = imports
    .innerJoin("Upload", "Upload.id", "uploadId")
    .where(
      sql<boolean>`EXISTS (SELECT FROM jsonb_array_elements_text(answer -> 'runIds') listed WHERE listed = ${anyOf(runIds)})`,
    );
  return Boolean(await firstOf(listing, tx));
}
