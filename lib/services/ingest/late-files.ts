import type { User } from "@/lib/domain/access";
import { SCALAR_FIELDS } from "@/lib/domain/fields";
import { orNotFound, Problem } from "@/lib/domain/problem";
import { canonicalJson, listInWords } from "@/lib/domain/text";
import { afterRunsChange } from "@/lib/services/history/rejudge";
import { announceRuns } from "@/lib/services/notifications/announce";
import { getRun } from "@/lib/services/runs";
import { recordAudit } from "@/lib/store/audit";
import { transaction } from "@/lib/store/db";
import { runRecords } from "@/lib/store/runs/read";
import type { StoredRun } from "@/lib/store/runs/rows";
import { replaceRuns } from "@/lib/store/runs/write";
import { readSettings } from "@/lib/store/settings";
import { findUpload, insertUploads, lateUploadsOf } from "@/lib/store/uploads";
import { keepFiles, type Receive, type Staged, withStaged } from "./ingest";
import { warningsOf } from "./prepare";
import { rebuildRun, reread } from "./rebuild";

/** Resolves to the warnings, or to null if the run changed while its files were being read. */
async function tryToAdd(runId: string, staged: Staged, user: User): Promise<string[] | null> {
  const [[found], late, settings] = [
    await runRecords({ id: runId }),
    await lateUploadsOf([runId]),
    await readSettings(),
  ];
  const record = orNotFound(found, `run ${runId}`);
  const repeat = late.find(({ id }) => id === staged.id);
  if (repeat) return repeat.answer.warnings;
  const upload = orNotFound(await findUpload(record.uploadId), "upload for this run");
  const read = await reread(upload, [record], [...late, { ...staged, lateFor: runId }], settings);
  const assembled = read.runs.find(({ draft }) => draft.slot === record.draft.slot);
  if (!assembled) throw new Problem(409, "This run's own files now read differently. Reparse it, and then add these.");
  const after = await rebuildRun(record, assembled, upload, settings);
  const ignored = SCALAR_FIELDS.filter(
    (name) =>
      name in staged.fields && canonicalJson(staged.fields[name]) !== canonicalJson(after.draft.basis.given[name]),
  );
  const warnings = warningsOf(
    staged.warnings,
    read.warnings,
    ignored.length > 0 ? [`The run keeps the ${listInWords(ignored)} that it was posted with.`] : [],
  );
  const files = await keepFiles(staged.files);
  // From here the files are in the store, and a second try reads them there.
  staged.files = staged.files.map((file) => ({ ...file, file: "" }));
  const stored = await transaction(async (tx) => {
    const [current] = await runRecords({ id: runId }, tx);
    if (
      canonicalJson(current?.mend) !== canonicalJson(record.mend) ||
      (await lateUploadsOf([runId], tx)).length !== late.length
    )
      return false;
    const { id, fields, receivedAt } = staged;
    await insertUploads(tx, [
      {
        id,
        fields,
        receivedAt,
        postedBy: user.name,
        lateFor: runId,
        files,
        limits: upload.limits,
        answer: { runIds: [runId], files: read.files, warnings },
      },
    ]);
    await replaceRuns(tx, [{ before: record, after }]);
    if (after.judged.verdict !== record.judged.verdict) await announceRuns(tx, [after]);
    await recordAudit(tx, {
      by: user.name,
      action: "run.files-added",
      subject: runId,
      detail: `Added ${listInWords(files.map(({ path }) => path)) || "an outcome"}: ${record.judged.verdict} → ${after.judged.verdict}`,
    });
    return true;
  });
  if (stored) await afterRunsChange([record, after]);
  return stored ? warnings : null;
}

/** Adds files to a run, and judges it again. */
export async function addLateFiles(runId: string, receive: Receive, user: User): Promise<StoredRun> {
  await getRun(runId);
  return withStaged(receive, runId, async (staged) => {
    if (staged.files.length === 0 && !staged.fields.outcome)
      throw new Problem(422, "No file was sent. Send the late files as multipart parts, or one as the body.");
    let warnings: string[] | null = null;
    while (!warnings) warnings = await tryToAdd(runId, staged, user);
    const run = await getRun(runId);
    return { ...run, warnings: warningsOf(warnings, run.warnings) };
  });
}
