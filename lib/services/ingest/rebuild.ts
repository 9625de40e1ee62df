import type { AssembledRun } from "@/lib/analysis/assembly/assemble";
import { Problem } from "@/lib/domain/problem";
import type { Settings } from "@/lib/domain/settings";
import type { Upload } from "@/lib/domain/upload";
import { anyDropped } from "@/lib/services/upkeep/dropped";
import { inWorker } from "@/lib/services/worker/pool";
import { casesSeenFor } from "@/lib/store/runs/read";
import type { RunRecord, RunToWrite } from "@/lib/store/runs/rows";
import type { ReadRequest, ReadUpload } from "./read-upload";
import { aliasesOf, judgeForWriting, withLastCase, withLimits } from "./settle";

export type Late = Pick<Upload, "lateFor"> & Pick<ReadRequest, "fields" | "files">;

/** Reads a stored upload again with today's readers and log patterns. */
export async function reread(
  upload: Upload,
  records: RunRecord[],
  late: Late[],
  settings: Settings,
): Promise<ReadUpload> {
  const added = late.flatMap(({ lateFor, fields, files }) =>
    records.filter(({ id }) => id === lateFor).map(({ draft }) => ({ slot: draft.slot, fields, files })),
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
  });
}

/** A run from its files again. It keeps its id, its mends, the case that it joined and the limits that it had. */
export async function rebuildRun(
  record: Pick<RunRecord, "id" | "mend" | "receivedAt"> & Partial<RunRecord>,
  assembled: AssembledRun,
  upload: Upload,
  settings: Settings,
): Promise<RunToWrite> {
  const context = { mend: record.mend, aliases: aliasesOf(settings), receivedAt: record.receivedAt };
  const { basis } = assembled.draft;
  const keepsCase =
    record.draft &&
    basis.load !== "described" &&
    basis.given.test === record.draft.basis.given.test &&
    basis.found.test === record.draft.basis.found.test;
  const placed = keepsCase
    ? { ...assembled.draft, basis: { ...basis, inherited: record.draft?.basis.inherited } }
    : await withLastCase(assembled.draft, context, casesSeenFor);
  const { draft } = withLimits(placed, context, upload.limits.gateRules);
  const kept = {
    ...draft,
    basis: {
      ...draft.basis,
      defaults: { ...draft.basis.defaults, ...record.draft?.basis.defaults },
      fullSize: record.draft?.basis.fullSize ?? draft.basis.fullSize,
    },
  };
  return { ...judgeForWriting(record.id, kept, context), timeline: assembled.timeline };
}
