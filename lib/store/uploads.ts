import { inBatches, uniqueBy } from "@/lib/domain/collections";
import { baseName } from "@/lib/domain/paths";
import type { Upload } from "@/lib/domain/upload";
import { type Db, db, fromJson, toJson } from "./db";
import type { Upload as UploadRow } from "./generated/client";

function toUpload(row: UploadRow): Upload {
  return fromJson<Upload>({ ...row, receivedAt: row.receivedAt.toISOString() });
}

export async function findUpload(id: string): Promise<Upload | null> {
  const row = await db().upload.findUnique({ where: { id } });
  return row && toUpload(row);
}

/** False when the same upload is already stored, as when two retries race. */
export async function insertUpload(tx: Db, upload: Upload): Promise<boolean> {
  const data = {
    ...upload,
    fields: toJson(upload.fields),
    limits: toJson(upload.limits),
    files: toJson(upload.files),
    answer: toJson(upload.answer),
  };
  const { count } = await tx.upload.createMany({ data, skipDuplicates: true });
  // In one order, so that two uploads with the same files cannot deadlock.
  const files = uniqueBy(upload.files, ({ sha256 }) => sha256).sort((a, b) => (a.sha256 < b.sha256 ? -1 : 1));
  for (const batch of inBatches(count > 0 ? files : [], 2000)) {
    await tx.artifact.createMany({
      data: batch.map(({ sha256, bytes, path }) => ({ sha256, bytes, name: baseName(path) })),
      skipDuplicates: true,
    });
  }
  return count > 0;
}

export async function lateUploadsOf(runIds: string[], tx: Db = db()): Promise<Upload[]> {
  const rows = await tx.upload.findMany({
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
