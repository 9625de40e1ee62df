/** Which files an upload can do without when only some of its runs are deleted. */
import { omit } from "es-toolkit";
import type { Upload } from "@/lib/domain/ingest/upload";
import { findUpload, lateUploadsOf } from "@/lib/store/ingest/uploads";
import { filesOfOtherRuns, runRecords } from "@/lib/store/runs/read";
import type { RunRecord } from "@/lib/store/runs/rows";
import { readSettings } from "@/lib/store/settings/settings";
import { groupBy } from "@/lib/util/collections";
import { isProblem } from "@/lib/util/problem";
import { canonicalJson } from "@/lib/util/text";
import { reread } from "./rebuild";

/**
 * A file can bear on a run that does not list it: one load's name may be all that tells which of a report's tests is
 * the other's. Without it, a reparse could lose that run's failure.
 */
async function readsTheSameWithout(paths: Set<string>, upload: Upload, staying: RunRecord[]): Promise<boolean> {
  const [late, settings] = [await lateUploadsOf(staying.map(({ id }) => id)), await readSettings()];
  async function reading(files: Upload["files"]): Promise<string> {
    const { runs } = await reread({ ...upload, files }, staying, late, settings);
    const drafts = new Map(runs.map(({ draft }) => [draft.slot, omit(draft, ["scoresShared"])]));
    return canonicalJson(staying.map(({ draft }) => drafts.get(draft.slot)));
  }
  try {
    return (await reading(upload.files.filter(({ path }) => !paths.has(path)))) === (await reading(upload.files));
  } catch (error) {
    // It cannot be read again, so nothing is proved.
    if (isProblem(error) && error.status < 500) return false;
    throw error;
  }
}

async function ownFilesOf(deleted: RunRecord[], uploadId: string, listed: Set<string>): Promise<string[]> {
  const paths = new Set(deleted.flatMap(({ draft }) => draft.artifacts.map(({ name }) => name)));
  for (const path of listed) paths.delete(path);
  const upload = paths.size > 0 && (await findUpload(uploadId));
  if (!upload) return [];
  const ids = new Set(deleted.map(({ id }) => id));
  const staying = (await runRecords({ uploadId })).filter(({ id }) => !ids.has(id));
  return (await readsTheSameWithout(paths, upload, staying)) ? [...paths] : [];
}

/** By upload, for those that keep a run: the paths that only the deleted runs need. */
export async function filesFreedBy(deleted: RunRecord[]): Promise<Map<string, string[]>> {
  const byUpload = groupBy(deleted, ({ uploadId }) => uploadId);
  const freed = new Map<string, string[]>();
  for (const { uploadId, paths } of await filesOfOtherRuns(deleted))
    freed.set(uploadId, await ownFilesOf(byUpload.get(uploadId) ?? [], uploadId, new Set(paths)));
  return freed;
}
