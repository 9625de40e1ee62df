/** The queries behind retention. Each is bounded, since the embedded database runs one at a time. */
import { chunk } from "es-toolkit";
import { sql } from "kysely";
import { dropArtifact } from "@/lib/store/artifacts/files";
import { type Db, db, transaction } from "@/lib/store/db";
import { anyOf, firstOf, listOf, query, rowsOf } from "@/lib/store/query";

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

/** Neither a revision nor a sign-off is ever changed or deleted, so this changes whenever what they rest on does. */
export async function countDecisions(tx: Db = db()): Promise<number> {
  return (await tx.baselineRevision.count()) + (await tx.signOff.count());
}

function runsInBaseline(name: string, revision: number) {
  return query
    .selectFrom("BaselineRevision")
    .select(sql<string | null>`jsonb_array_elements(runs || "leftOut") ->> 'id'`.as("id"))
    .where("name", "=", name)
    .where("revision", "=", revision);
}

function runsSignedOff(id: string, build: string) {
  const paths = ["$.cases[*].baseRunIds[*]", "$.cases[*].headRunIds[*]", "$.coverage.tests[*].runId"];
  return query
    .selectFrom("SignOff")
    .crossJoin(listOf(paths).as("paths"))
    .select(sql<string | null>`jsonb_path_query(comparison, paths.value::jsonpath) #>> '{}'`.as("id"))
    .where("id", "=", id)
    .union(query.selectFrom("Run").select("id").where("build", "=", build));
}

/** The runs in any revision of any baseline, in a signed comparison, or of a signed build; and their uploads. */
export async function decidedOn(): Promise<{ runIds: Set<string>; uploadIds: Set<string> }> {
  const [runIds, uploadIds] = [new Set<string>(), new Set<string>()];
  const add = (rows: { id: string | null }[]): void => {
    for (const { id } of rows) if (id) runIds.add(id);
  };
  for (const { name, revision } of await db().baselineRevision.findMany({ select: { name: true, revision: true } }))
    add(await rowsOf(runsInBaseline(name, revision)));
  for (const { id, build } of await db().signOff.findMany({ select: { id: true, build: true } }))
    add(await rowsOf(runsSignedOff(id, build)));
  for (const batch of chunk([...runIds], 1000))
    for (const { uploadId } of await db().run.findMany({ where: { id: { in: batch } }, select: { uploadId: true } }))
      uploadIds.add(uploadId);
  return { runIds, uploadIds };
}

/**
 * Marks those that have not been stored again since the cutoff. Null, with none marked, if there has been a new
 * baseline or sign-off since `decisions` was counted.
 */
export function markDropped(hashes: string[], cutoff: Date, decisions: number): Promise<string[] | null> {
  return transaction(async (tx) => {
    await tx.$executeRaw`LOCK "SignOff", "BaselineRevision" IN SHARE MODE`;
    if ((await countDecisions(tx)) !== decisions) return null;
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
