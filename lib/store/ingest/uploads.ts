import { uniqBy } from "es-toolkit";
import { sql } from "kysely";
import type { Upload } from "@/lib/domain/ingest/upload";
import { erasure } from "@/lib/store/artifacts/rows";
import { type Db, db, fromJson, toJson } from "@/lib/store/db";
import type { Upload as UploadRow } from "@/lib/store/generated/client";
import type { Placeholders } from "@/lib/store/placeholder";
import { firstOf, insertRows, prepared, query, type WholeRow } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";
import { baseName } from "@/lib/util/paths";
import { storable, storableDeep } from "@/lib/util/text";

function toUpload(row: UploadRow | Tables["Upload"]): Upload {
  return fromJson<Upload>({ ...row, receivedAt: row.receivedAt.toISOString() });
}

export async function findUpload(id: string): Promise<Upload | null> {
  const row = await firstOf(query.selectFrom("Upload").selectAll().where("id", "=", id));
  return row ? toUpload(row) : null;
}

export async function uploadOfRun(runId: string): Promise<Upload | null> {
  const run = await firstOf(query.selectFrom("Run").select("uploadId").where("id", "=", runId));
  return run ? findUpload(run.uploadId) : null;
}

/** A look-up for each file of the upload that a statement returns. */
const LACKS_A_FILE = sql<boolean>`EXISTS (SELECT FROM jsonb_array_elements("Upload".files) file
  WHERE (SELECT "droppedAt" FROM "Artifact" WHERE sha256 = file ->> 'sha256') IS NOT NULL)`.as("lacksAFile");

const addUploads = prepared(
  ({ uploads, artifacts }: Placeholders<{ uploads: Upload[]; artifacts: WholeRow<"Artifact">[] }>) => {
    const adding = insertRows("Artifact", artifacts).onConflict((conflict) => conflict.doNothing());
    return insertRows(
      "Upload",
      uploads,
      query.with("files", () => adding),
    )
      .onConflict((conflict) => conflict.doNothing())
      .returning(["id", LACKS_A_FILE]);
  },
);

/** Resolves to the ids that were new. The others are already stored, as when two retries race. */
export async function insertUploads(tx: Db, uploads: Upload[]): Promise<Set<string>> {
  const files = uniqBy(
    uploads.flatMap((upload) => upload.files),
    ({ sha256 }) => sha256,
  );
  const artifacts = files.map(({ sha256, bytes, path }) => ({
    sha256,
    bytes,
    name: storable(baseName(path)),
    createdAt: new Date(),
    droppedAt: null,
    freed: null,
    marks: null,
  }));
  const rows = await addUploads({ uploads: storableDeep(uploads), artifacts }, tx);
  if (rows.some(({ lacksAFile }) => lacksAFile)) throw erasure();
  return new Set(rows.map(({ id }) => id));
}

/** Gives an upload that had lost runs its files and its answer back. False if it is no longer there. */
export async function restoreUpload(tx: Db, { id, files, answer }: Upload): Promise<boolean> {
  if (
    (await tx.upload.updateMany({ where: { id }, data: { files: toJson(files), answer: toJson(answer) } })).count === 0
  )
    return false;
  if ((await firstOf(query.selectFrom("Upload").select(LACKS_A_FILE).where("id", "=", id), tx))?.lacksAFile)
    throw erasure();
  return true;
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
