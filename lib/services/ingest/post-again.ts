import { omit, uniq } from "es-toolkit";
import type { User } from "@/lib/domain/access/tokens";
import type { Upload } from "@/lib/domain/ingest/upload";
import { inWorker } from "@/lib/services/worker/pool";
import { findUpload } from "@/lib/store/ingest/uploads";
import { readSettings } from "@/lib/store/settings/settings";
import { changeRuns } from "./change-runs";
import { newRun } from "./derive";
import { pairUp } from "./reparse";
import type { StagedFile } from "./stage";

/**
 * Brings back the deleted runs of an upload that has come again, whose files are in the store. They are runs of the
 * first post, under its gate rules, and the others stay as they are.
 */
export async function postAgain(
  staged: { id: string; files: StagedFile[] },
  files: Upload["files"],
  user: User,
): Promise<void> {
  const uploadId = staged.id;
  await changeRuns({ uploadId }, user, async (records) => {
    const stored = await findUpload(uploadId);
    if (!stored) return { runs: [], audit: () => [] };
    const upload = { ...stored, files };
    // Where they are staged, since a deletion may be erasing those in the store.
    const { runs } = await inWorker("readUpload", {
      files: staged.files,
      fields: upload.fields,
      late: [],
      patterns: (await readSettings()).logPatterns,
      listsEveryFile: !upload.answer.shared,
    });
    const pairs = [...pairUp(records, runs)];
    const runIds = uniq(pairs.map(([run, record]) => (record ?? newRun(run, upload)).id));
    return {
      runs: [],
      found: { upload, runs: pairs.flatMap(([run, record]) => (record ? [] : [run])) },
      restoredUpload: { ...upload, answer: { ...omit(upload.answer, ["lostRuns"]), runIds } },
      audit: () => [],
    };
  });
}
