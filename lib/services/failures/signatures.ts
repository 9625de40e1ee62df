/** Keeps a failure's bug and its earlier runs with it when the way that signatures are made changes. */
import { setTimeout } from "node:timers/promises";
import { signaturesNow } from "@/lib/analysis/failures/successors";
import { failureOf } from "@/lib/domain/failures/failures";
import type { Finding } from "@/lib/domain/runs/run";
import { signatureOfFinding } from "@/lib/formats/server-log/signature";
import { reread } from "@/lib/services/ingest/rebuild";
import { log } from "@/lib/services/log";
import { outageBehind } from "@/lib/services/outage";
import { type Db, transaction } from "@/lib/store/db";
import {
  haveDifferentBugs,
  lastFailureReceivedAt,
  lockProgress,
  moveFailure,
  nextFailedUploadId,
  type Progress,
  readProgress,
  replaceSignatures,
  writeProgress,
} from "@/lib/store/failures/signatures";
import { findUpload, lateUploadsOf } from "@/lib/store/ingest/uploads";
import { areCurrent, runRecords } from "@/lib/store/runs/read";
import type { RunRecord } from "@/lib/store/runs/rows";
import { lockFamilies } from "@/lib/store/runs/write";
import { readSettings } from "@/lib/store/settings/settings";
import { isPresent } from "@/lib/util/collections";
import { isProblem, orNotFound } from "@/lib/util/problem";
import { canonicalJson } from "@/lib/util/text";

/** Raise it when a change gives old failures other signatures. Every board then reads its failed runs once more. */
const VERSION = 2;
/** How long after the work begins a read still waits for it. Most boards are done by then. */
const PATIENCE_MS = 10_000;

async function carryFailure(tx: Db, before: Finding[], signatures: string[]): Promise<void> {
  const [from, to] = [failureOf(before)?.signature, signatures[0]];
  if (from && to && from !== to) await moveFailure(tx, from, to);
}

type Judged = { judged: { findings: Finding[] } };

/** For runs that were read again from the same files. Call it in their transaction, after they are replaced. */
export async function carryBugLinks(tx: Db, replacements: { before: Judged; after: Judged }[]): Promise<void> {
  for (const { before, after } of replacements)
    await carryFailure(tx, before.judged.findings, signaturesNow(before.judged.findings, after.judged.findings));
}

/** Each run's findings as its files read today. Null where the files were dropped, or cannot be read. */
async function findingsToday(uploadId: string, records: RunRecord[]): Promise<((run: RunRecord) => Finding[]) | null> {
  const upload = orNotFound(await findUpload(uploadId), "such upload");
  const [late, settings] = [await lateUploadsOf(records.map(({ id }) => id)), await readSettings()];
  try {
    const drafts = (await reread(upload, records, late, settings)).runs.map(({ draft }) => draft);
    return ({ draft: { slot, findings } }) =>
      (
        drafts.find((draft) => draft.slot === slot) ??
        drafts.find((draft) => draft.findings.some(({ file }) => file === findings[0]?.file))
      )?.findings ?? [];
  } catch (error) {
    if (isProblem(error) ? error.status >= 500 : await outageBehind(error)) throw error;
    if (!isProblem(error) || error.status !== 410) log.warn({ err: error, uploadId }, "an upload cannot be read again");
    return null;
  }
}

/** Resolves to the writing, which is short, once the reading is done. Verdicts stay as they are. */
async function renewUpload(uploadId: string): Promise<(tx: Db) => Promise<boolean>> {
  const records = await runRecords({ uploadId });
  const today = await findingsToday(uploadId, records);
  return async (tx) => {
    await lockFamilies(
      tx,
      records.map(({ family }) => family),
    );
    if (!(await areCurrent(tx, records))) return false;
    for (const record of records) {
      const { findings } = record.judged;
      const signatures = today ? signaturesNow(findings, today(record)) : findings.map(signatureOfFinding);
      if (findings.every(({ signature }, index) => signature === signatures[index])) continue;
      // Two failures that would become one, and have a bug each, stay apart rather than lose one.
      if (await haveDifferentBugs(tx, [failureOf(findings)?.signature, signatures[0]].filter(isPresent))) continue;
      await replaceSignatures(tx, record.id, findings, signatures);
      await carryFailure(tx, findings, signatures);
    }
    return true;
  };
}

/** One upload, or the move to the next pass. Resolves to whether there may be more. */
async function step(): Promise<boolean> {
  const stored = await readProgress();
  const begun = stored && stored.version >= VERSION ? stored : null;
  if (begun?.pass === "done") return false;
  const until = begun?.until ?? (await lastFailureReceivedAt());
  // Nothing is recorded on a board with no failure, which may be an empty one that an old backup is about to fill.
  if (!until) return false;
  const progress: Progress = begun ?? { version: VERSION, until, pass: "linked", afterUploadId: "" };
  const uploadId = await nextFailedUploadId(progress);
  const write = uploadId ? await renewUpload(uploadId) : null;
  const pass = uploadId ? progress.pass : progress.pass === "linked" ? "all" : "done";
  await transaction(async (tx) => {
    await lockProgress(tx);
    // Another server took this step meanwhile.
    if (canonicalJson(await readProgress(tx)) !== canonicalJson(stored)) return;
    // An upload whose run changed while it was being read is read once more.
    if (!write || (await write(tx))) await writeProgress(tx, { ...progress, pass, afterUploadId: uploadId ?? "" });
  });
  return true;
}

const shared = globalThis as { stressboardRenewal?: { work: Promise<void>; startedAt: number } };

function renewal(): { work: Promise<void>; startedAt: number } {
  const work = async (): Promise<void> => {
    while (await step());
  };
  shared.stressboardRenewal ??= {
    startedAt: Date.now(),
    work: work().finally(() => {
      shared.stressboardRenewal = undefined;
    }),
  };
  return shared.stressboardRenewal;
}

/** Gives the failures that an earlier version stored today's signatures. It is done once for a board, and resumes. */
export function renewSignatures(): Promise<void> {
  return renewal().work;
}

/** Call it before reading failures. If the work fails, the background job tells of it and tries again. */
export async function awaitSignatures(): Promise<void> {
  const { work, startedAt } = renewal();
  const patience = Math.max(0, startedAt + PATIENCE_MS - Date.now());
  await Promise.race([work.catch(() => {}), setTimeout(patience, null, { ref: false })]);
}
