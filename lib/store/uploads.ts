import { uniqueBy } from "@/lib/domain/collections";
import { baseName } from "@/lib/domain/paths";
import { storable, storableDeep } from "@/lib/domain/text";
import type { Upload } from "@/lib/domain/upload";
import { type Db, db, empty, fromJson, PLANNED_ONCE, sql } from "./db";
import type { Upload as UploadRow } from "./generated/client";
import { insertRows } from "./insert-rows";

function toUpload(row: UploadRow): Upload {
  return fromJson<Upload>({ ...row, receivedAt: row.receivedAt.toISOString() });
}

export async function findUpload(id: string): Promise<Upload | null> {
  const [row] = await db().$queryRaw<UploadRow[]>`SELECT * FROM "Upload" WHERE id = ${id}`;
  return row ? toUpload(row) : null;
}

/** Resolves to the ids that were new. The others are already stored, as when two retries race. */
export async function insertUploads(tx: Db, uploads: Upload[]): Promise<Set<string>> {
  const files = uniqueBy(
    uploads.flatMap((upload) => upload.files),
    ({ sha256 }) => sha256,
  );
  const artifacts = files.map(({ sha256, bytes, path }) => ({
    sha256,
    bytes,
    name: storable(baseName(path)),
    createdAt: new Date(),
  }));
  // Rows go in one order, so that two writers with the same uploads or files cannot deadlock.
  const withArtifacts =
    artifacts.length > 0
      ? sql`WITH files AS (${insertRows("Artifact", artifacts)} ORDER BY sha256 ON CONFLICT DO NOTHING)`
      : empty;
  const rows = await tx.$queryRaw<{ id: string }[]>`${PLANNED_ONCE}
    ${withArtifacts} ${insertRows("Upload", storableDeep(uploads))} ORDER BY id ON CONFLICT DO NOTHING RETURNING id`;
  return new Set(rows.map(({ id }) => id));
}

export async function lateUploadsOf(runIds: string[]): Promise<Upload[]> {
  const rows = await db().upload.findMany({
    where: { lateFor: { in: runIds } },
    orderBy: [{ receivedAt: "asc" }, { id: "asc" }],
  });
  return rows.map(toUpload);
}

export async function uploadIdsAfter(cursor: string, limit: number): Promise<string[]> {
  const rows = await db().upload.findMany({
    where: { lateFor: null, id: { gt: cursor } },
    select: { id: true },
    orderBy: { id: "asc" },
    take: limit,
  });
  return rows.map(({ id }) => id);
}

export async function artifactName(sha256: string): Promise<string | null> {
  return (await db().artifact.findUnique({ where: { sha256 }, select: { name: true } }))?.name ?? null;
}
