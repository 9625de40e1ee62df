import { withDropsMarked } from "@/lib/services/upkeep/dropped";
import { uploadOfRun } from "@/lib/store/ingest/uploads";
import type { StoredRun } from "@/lib/store/runs/rows";

async function withSharedFiles({ sharedFiles, ...run }: StoredRun): Promise<StoredRun> {
  const upload = sharedFiles && (await uploadOfRun(run.id));
  if (!upload) return run;
  const ofItsFolders = upload.answer.shared?.filter(({ folder }) => sharedFiles.some((own) => own.folder === folder));
  const unlisted = new Set(ofItsFolders?.flatMap(({ paths }) => paths));
  for (const { name } of run.artifacts) unlisted.delete(name);
  const attachments = upload.files
    .filter(({ path }) => unlisted.has(path))
    .map(({ path, sha256, bytes }) => ({ name: path, sha256, bytes, format: null, error: null }));
  return { ...run, artifacts: [...run.artifacts, ...attachments] };
}

/** A run with the attachments that it shares with many others, and with the files that retention dropped marked. */
export async function withAllFiles(run: StoredRun): Promise<StoredRun> {
  return withDropsMarked(await withSharedFiles(run));
}
