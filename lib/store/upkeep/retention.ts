/** The queries behind retention. Each is bounded, since the embedded database runs one at a time. */
import { chunk } from "es-toolkit";
import { dropArtifact } from "@/lib/store/artifacts/files";
import { type Db, db, transaction } from "@/lib/store/db";

export interface BulkyUse {
  id: string;
  lateFor: string | null;
  receivedAt: Date;
  /** The formats are those of the file's name in the answer. None is there for an attachment. */
  files: { sha256: string; formats: string[] }[];
}

/** A page of uploads, each with only its files of at least that size. */
export function bulkyUsesAfter(cursor: string, minBytes: number): Promise<BulkyUse[]> {
  return db().$queryRaw<BulkyUse[]>`
    SELECT id, "lateFor", "receivedAt", (
      SELECT coalesce(jsonb_agg(jsonb_build_object('sha256', file -> 'sha256', 'formats',
        jsonb_path_query_array(answer::jsonb, '$.files[*] ? (@.name == $path && @.format != null).format', file))), '[]')
      FROM jsonb_array_elements(files::jsonb) file WHERE (file -> 'bytes')::numeric >= ${minBytes}) AS files
    FROM "Upload" WHERE id > ${cursor} ORDER BY id LIMIT 500`;
}

/** Neither a revision nor a sign-off is ever changed or deleted, so this changes whenever what they rest on does. */
export async function countDecisions(tx: Db = db()): Promise<number> {
  return (await tx.baselineRevision.count()) + (await tx.signOff.count());
}

/** The runs in any revision of any baseline, in a signed comparison, or of a signed build; and their uploads. */
export async function decidedOn(): Promise<{ runIds: Set<string>; uploadIds: Set<string> }> {
  const [runIds, uploadIds] = [new Set<string>(), new Set<string>()];
  const add = (rows: { id: string | null }[]): void => {
    for (const { id } of rows) if (id) runIds.add(id);
  };
  for (const { name, revision } of await db().baselineRevision.findMany({ select: { name: true, revision: true } }))
    add(
      await db().$queryRaw`
        SELECT run ->> 'id' AS id FROM "BaselineRevision", jsonb_array_elements(runs::jsonb || "leftOut"::jsonb) run
        WHERE name = ${name} AND revision = ${revision}`,
    );
  for (const { id, build } of await db().signOff.findMany({ select: { id: true, build: true } }))
    add(
      await db().$queryRaw`
        SELECT run #>> '{}' AS id FROM "SignOff",
          unnest(ARRAY['$.cases[*].baseRunIds[*]', '$.cases[*].headRunIds[*]', '$.coverage.tests[*].runId']::jsonpath[]) path,
          jsonb_path_query(comparison::jsonb, path) run
        WHERE id = ${id}
        UNION SELECT id FROM "Run" WHERE build = ${build}`,
    );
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
    const rows = await tx.$queryRaw<{ sha256: string }[]>`
      UPDATE "Artifact" SET "droppedAt" = ${new Date()} WHERE sha256 IN (
        SELECT sha256 FROM "Artifact" WHERE sha256 = ANY(${hashes}::text[]) AND "droppedAt" IS NULL AND "createdAt" < ${cutoff}
        FOR UPDATE SKIP LOCKED)
      RETURNING sha256`;
    return rows.map(({ sha256 }) => sha256);
  });
}

/** Erases a marked file under its row's lock. An upload takes that lock first, so what it then stores is never erased. */
export function eraseDropped(sha256: string): Promise<void> {
  return transaction(async (tx) => {
    const rows = await tx.$queryRaw<unknown[]>`
      SELECT 1 FROM "Artifact" WHERE sha256 = ${sha256} AND "droppedAt" > "createdAt" FOR UPDATE`;
    if (rows.length > 0) await dropArtifact(sha256);
  });
}
