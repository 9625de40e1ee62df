/** The queries behind retention. Each is bounded, since the embedded database runs one at a time. */
import { chunk } from "es-toolkit";
import { sql } from "kysely";
import { dropArtifact } from "@/lib/store/artifacts/files";
import { db, transaction } from "@/lib/store/db";
import { anyOf, firstOf, query, rowsOf } from "@/lib/store/query";
import { decisions, holdDecisions } from "@/lib/store/release/decisions";

export interface BulkyUse {
  id: string;
  lateFor: string | null;
  receivedAt: Date;
  /** The formats are those of the file's name in the answer. None is there for an attachment. */
  files: { sha256: string; formats: string[] }[];
}

/** A page of uploads, each with only its files of at least that size. */
export function bulkyUsesAfter(cursor: string, minBytes: number): Promise<BulkyUse[]> {
  const files = sql<BulkyUse["files"]>`(
    SELECT coalesce(jsonb_agg(jsonb_build_object('sha256', file -> 'sha256', 'formats',
      jsonb_path_query_array(answer, '$.files[*] ? (@.name == $path && @.format != null).format', file))), '[]')
    FROM jsonb_array_elements(files) file WHERE (file -> 'bytes')::numeric >= ${minBytes})`;
  return rowsOf(
    query
      .selectFrom("Upload")
      .select(["id", "lateFor", "receivedAt", files.as("files")])
      .where("id", ">", cursor)
      .orderBy("id")
      .limit(500),
  );
}

/** The runs in any revision of any baseline, in a signed comparison, or of a signed build; and their uploads. */
export async function decidedOn(): Promise<{ runIds: Set<string>; uploadIds: Set<string> }> {
  const [runIds, uploadIds] = [new Set<string>(), new Set<string>()];
  for await (const decision of decisions()) for (const id of decision.runIds) runIds.add(id);
  for (const batch of chunk([...runIds], 1000))
    for (const { uploadId } of await db().run.findMany({ where: { id: { in: batch } }, select: { uploadId: true } }))
      uploadIds.add(uploadId);
  return { runIds, uploadIds };
}

/**
 * Marks those that have not been stored again since the cutoff. Null, with none marked, if there has been a new
 * baseline or sign-off since they were `counted`.
 */
export function markDropped(hashes: string[], cutoff: Date, counted: number): Promise<string[] | null> {
  return transaction(async (tx) => {
    if (!(await holdDecisions(tx, counted))) return null;
    const unused = query
      .selectFrom("Artifact")
      .select("sha256")
      .where("sha256", "=", anyOf(hashes))
      .where("droppedAt", "is", null)
      .where("createdAt", "<", cutoff)
      .forUpdate()
      .skipLocked();
    const marking = query.updateTable("Artifact").set({ droppedAt: new Date() }).where("sha256", "in", unused);
    const rows = await rowsOf(marking.returning("sha256"), tx);
    return rows.map(({ sha256 }) => sha256);
  });
}

/** Erases a marked file under its row's lock. An upload takes that lock first, so what it then stores is never erased. */
export function eraseDropped(sha256: string): Promise<void> {
  return transaction(async (tx) => {
    const dropped = query
      .selectFrom("Artifact")
      .select("sha256")
      .where("sha256", "=", sha256)
      .whereRef("droppedAt", ">", "createdAt");
    if (await firstOf(dropped.forUpdate(), tx)) await dropArtifact(sha256);
  });
}
