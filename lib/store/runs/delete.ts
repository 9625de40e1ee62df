import { uniq } from "es-toolkit";
import { sql } from "kysely";
import { freeUnused } from "@/lib/store/artifacts/freed";
import type { Db } from "@/lib/store/db";
import { anyOf, execute, query, rowsOf, tableOf } from "@/lib/store/query";
import { withdrawAcceptances } from "@/lib/store/regressions/acceptances";
import { withdrawDismissals } from "@/lib/store/triage/notes";
import { idFor } from "@/lib/util/ids";
import { renameCases } from "./cases";
import { PLACE_COLUMNS, reposition } from "./positions";
import type { RunRecord } from "./rows";
import { noteChangesAt } from "./write";

const hasRuns = (column: "caseId" | "uploadId", owner: string) =>
  sql<boolean>`EXISTS (SELECT FROM "Run" WHERE ${sql.id("Run", column)} = ${sql.id(owner, "id")})`;

/** Any other run's id is made from its upload's. */
const isHistoryLine = ({ id, uploadId, draft }: RunRecord): boolean => id !== idFor(`${uploadId} ${draft.slot}`);

/** Those left with no run, and the late ones of these runs. Resolves to the hashes of their files. */
async function deleteUploads(tx: Db, runs: RunRecord[]): Promise<string[]> {
  const ids = runs.map(({ id }) => id);
  const conditions = [
    sql<boolean>`"lateFor" = ${anyOf(ids)}`,
    sql<boolean>`id = ${anyOf(runs.map(({ uploadId }) => uploadId))}`,
  ];
  // A history that came again in another file has no run of its own, and only lists those of the first.
  if (runs.some(isHistoryLine))
    conditions.push(
      sql<boolean>`EXISTS (SELECT FROM jsonb_array_elements_text(answer -> 'runIds') listed WHERE listed = ${anyOf(ids)})`,
    );
  const hashes: string[][] = [];
  for (const condition of conditions) {
    const deleting = query
      .deleteFrom("Upload")
      .where(condition)
      .where(sql<boolean>`NOT ${hasRuns("uploadId", "Upload")}`);
    for (const { files } of await rowsOf(deleting.returning("files"), tx))
      hashes.push(files.map(({ sha256 }) => sha256));
  }
  return hashes.flat();
}

/** Notes that the uploads which remain have lost runs, and takes these paths out. Resolves to the hashes of those. */
async function trimUploads(tx: Db, runs: RunRecord[], paths: Map<string, string[]>): Promise<string[]> {
  const ids = runs.map(({ uploadId }) => uploadId);
  const uploads = await rowsOf(query.selectFrom("Upload").select(["id", "files"]).where("id", "=", anyOf(ids)), tx);
  const trimmed = uploads.map(({ id, files }) => {
    const own = new Set(paths.get(id));
    return { id, files: files.filter(({ path }) => !own.has(path)), freed: files.filter(({ path }) => own.has(path)) };
  });
  await execute(
    query
      .updateTable("Upload")
      .from(tableOf(trimmed, { id: "text", files: "jsonb" }).as("new"))
      .set(({ ref }) => ({ files: ref("new.files"), answer: sql`answer || '{"lostRuns": true}'` }))
      .whereRef("Upload.id", "=", "new.id")
      .where("Upload.id", "=", anyOf(ids)),
    tx,
  );
  return trimmed.flatMap(({ freed }) => freed.map(({ sha256 }) => sha256));
}

/**
 * Removes runs with all that only they account for, and marks the runs that were judged by them. `paths` has, for each
 * upload that keeps a run, the files to take out of it. Resolves to the files that are now to be erased.
 */
export async function removeRuns(
  tx: Db,
  runs: RunRecord[],
  paths: Map<string, string[]>,
): Promise<{ bytes: number }[]> {
  const [ids, caseIds] = [runs.map(({ id }) => id), uniq(runs.map(({ caseId }) => caseId))];
  const were = await rowsOf(query.deleteFrom("Run").where("id", "=", anyOf(ids)).returning(PLACE_COLUMNS), tx);
  await noteChangesAt(tx, [...were, ...(await reposition(tx, were))]);
  await execute(
    query
      .deleteFrom("Case")
      .where("id", "=", anyOf(caseIds))
      .where(sql<boolean>`NOT ${hasRuns("caseId", "Case")}`),
    tx,
  );
  await renameCases(tx, caseIds);
  // The same folder gets the same ids, and must not find its regression already accepted or dismissed.
  await withdrawAcceptances(tx, ids);
  await withdrawDismissals(tx, ids);
  return freeUnused(tx, uniq([...(await deleteUploads(tx, runs)), ...(await trimUploads(tx, runs, paths))]));
}
