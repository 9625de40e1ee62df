import { chunk } from "es-toolkit";
import { isInEffect, type SingleField, singleFields, spelt } from "@/lib/analysis/ingest/late-fields/single-field";
import { notUsed } from "@/lib/analysis/ingest/late-fields/weigh";
import { type Aliases, aliasesOf } from "@/lib/analysis/ingest/settle-fields";
import type { User } from "@/lib/domain/access/tokens";
import { postedEntries } from "@/lib/domain/runs/edits";
import { getRun } from "@/lib/services/runs/runs";
import { despiteErasure } from "@/lib/services/upkeep/dropped";
import { findUpload, lateUploadsOf } from "@/lib/store/ingest/uploads";
import type { RunRecord, StoredRun } from "@/lib/store/runs/rows";
import { readSettings } from "@/lib/store/settings/settings";
import { orNotFound, Problem } from "@/lib/util/problem";
import { listInWords } from "@/lib/util/text";
import { type Change, changeRun } from "./change-runs";
import { keepFiles, type Receive, restoreFiles, type Staged, withStaged } from "./ingest";
import { warningsOf } from "./prepare";
import { reread } from "./rebuild";

/** So many of the longest fields fit in one entry of the audit trail. */
const FIELDS_PER_ENTRY = 10;

function auditOf(paths: string[], fields: SingleField[], aliases: Aliases): Change["audit"] {
  return (before, after) => {
    const told = (field: SingleField): string =>
      isInEffect(field, after, aliases) ? spelt(field) : `${spelt(field)} (not used)`;
    const [first, ...more] = chunk(fields.map(told), FIELDS_PER_ENTRY).map((batch) => batch.join(", "));
    const added = [listInWords(paths), first].filter(Boolean).join(", with ");
    return [
      `Added ${added}: ${before.verdict} → ${after.verdict}`,
      ...more.map((batch) => `With the same upload: ${batch}`),
    ].map((detail) => ({ action: "run.files-added", detail }));
  };
}

/** An edit settles a field, so the run itself does not go on warning of what came late for it. */
function overruledByEdits(fields: SingleField[], { edits, judged }: RunRecord, aliases: Aliases): string[] {
  const settled = new Set([...postedEntries(edits).map(([name]) => name), ...(edits.cleared ?? [])]);
  return fields
    .filter((each) => settled.has(each.name) && !isInEffect(each, judged, aliases))
    .map((each) => notUsed(each, `a reviewer has edited the run's ${each.name}`));
}

async function addingFiles(before: RunRecord, staged: Staged, user: User): Promise<Change> {
  const [earlier, settings] = [await lateUploadsOf([before.id]), await readSettings()];
  const firstTry = earlier.find(({ id }) => id === staged.id);
  if (firstTry) {
    await restoreFiles(firstTry, staged);
    return { runs: [], audit: () => [] };
  }
  const upload = orNotFound(await findUpload(before.uploadId), "upload for this run");
  const late = { lateFor: before.id, limits: { ...upload.limits, staysInCase: before.regressed } };
  const read = await reread(upload, [before], [...earlier, { ...staged, ...late }], settings);
  const assembled = read.runs.find(({ draft }) => draft.slot === before.draft.slot);
  if (!assembled) throw new Problem(409, "This run's own files now read differently. Reparse it, and then add these.");
  const files = await keepFiles(staged.files);
  const [fields, aliases] = [read.lateFields.flatMap(singleFields), aliasesOf(settings.aliases)];
  const warnings = warningsOf(staged.warnings, overruledByEdits(fields, before, aliases));
  // A reparse takes late uploads by their times, so these must rise in the order of storing.
  const time = Math.max(Date.parse(staged.receivedAt), ...earlier.map(({ receivedAt }) => Date.parse(receivedAt) + 1));
  return {
    runs: [{ before, assembled }],
    lateUpload: {
      ...late,
      id: staged.id,
      fields: staged.fields,
      receivedAt: new Date(time).toISOString(),
      postedBy: user.name,
      files,
      answer: { runIds: [before.id], files: read.files, warnings },
    },
    audit: auditOf(
      files.map(({ path }) => path),
      fields,
      aliases,
    ),
    announces: true,
  };
}

/** Adds files to a run, and judges it again. A retry changes nothing but a stored file that was lost. */
export async function addLateFiles(runId: string, receive: Receive, user: User): Promise<StoredRun> {
  await getRun(runId);
  return withStaged(receive, runId, async (staged) => {
    if (staged.files.length === 0 && !staged.fields.outcome)
      throw new Problem(422, "No file was sent. Send the late files as multipart parts, or one as the body.");
    await despiteErasure(staged.files, () => changeRun(runId, user, (before) => addingFiles(before, staged, user)));
    const [run, upload] = [await getRun(runId), await findUpload(staged.id)];
    return { ...run, warnings: warningsOf(upload?.answer.warnings ?? [], run.warnings) };
  });
}
