import type { Upload } from "@/lib/domain/ingest/upload";
import type { Settings } from "@/lib/domain/settings/settings";
import { anyDropped } from "@/lib/services/upkeep/dropped";
import { inWorker } from "@/lib/services/worker/pool";
import type { RunRecord } from "@/lib/store/runs/rows";
import { Problem } from "@/lib/util/problem";
import type { ReadRequest, ReadUpload } from "./read-upload";

export type Late = Pick<Upload, "lateFor" | "limits"> & Pick<ReadRequest, "fields" | "files">;

/** Reads a stored upload again with today's readers and log patterns. */
export async function reread(
  upload: Upload,
  records: RunRecord[],
  late: Late[],
  settings: Settings,
): Promise<ReadUpload> {
  const added = late.flatMap(({ lateFor, fields, files, limits: { staysInCase } }) =>
    records.filter(({ id }) => id === lateFor).map(({ draft }) => ({ slot: draft.slot, fields, files, staysInCase })),
  );
  const stored = [...upload.files, ...added.flatMap(({ files }) => files.filter(({ file }) => !file))];
  if (await anyDropped(stored))
    throw new Problem(
      410,
      "Retention dropped some of this run's files, so it cannot be judged again. Post its upload again to bring them back.",
    );
  return inWorker("readUpload", {
    files: upload.files,
    fields: upload.fields,
    late: added,
    patterns: settings.logPatterns,
    listsEveryFile: !upload.answer.shared,
  });
}
