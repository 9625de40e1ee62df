import type { AssembledRun } from "@/lib/analysis/assembly/assemble";
import type { User } from "@/lib/domain/access";
import { idFor } from "@/lib/domain/ids";
import { isProblem, orNotFound } from "@/lib/domain/problem";
import type { Reparsed } from "@/lib/domain/reparse";
import { canonicalJson } from "@/lib/domain/text";
import { afterRunsChange } from "@/lib/services/history/rejudge";
import { recordAudit } from "@/lib/store/audit";
import { transaction } from "@/lib/store/db";
import { runRecords } from "@/lib/store/runs/read";
import type { RunRecord, RunToWrite } from "@/lib/store/runs/rows";
import { insertRuns, type Replacement, replaceRuns } from "@/lib/store/runs/write";
import { readSettings } from "@/lib/store/settings";
import { findUpload, lateUploadsOf, uploadIdsAfter } from "@/lib/store/uploads";
import { rebuildRun, reread } from "./rebuild";

/** A better reader may draw a run from another of its files. It is still that run if nothing else could be. */
function pairUp(records: RunRecord[], runs: AssembledRun[]): Map<AssembledRun, RunRecord | undefined> {
  const bySlot = new Map(records.map((record) => [record.draft.slot, record]));
  const pairs = new Map(runs.map((run) => [run, bySlot.get(run.draft.slot)]));
  const slots = new Set(runs.map(({ draft }) => draft.slot));
  const unpaired = runs.filter((run) => !pairs.get(run) && !run.identity);
  for (const record of records.filter(({ draft }) => !slots.has(draft.slot))) {
    const files = new Set(record.draft.artifacts.map(({ name }) => name));
    const heir = unpaired.find((run) => !pairs.get(run) && run.draft.artifacts.some(({ name }) => files.has(name)));
    if (heir) pairs.set(heir, record);
  }
  return pairs;
}

async function reparseUpload(uploadId: string, user: User, result: Reparsed): Promise<void> {
  const [upload, records, settings] = [
    orNotFound(await findUpload(uploadId), "such upload"),
    await runRecords({ uploadId }),
    await readSettings(),
  ];
  const late = await lateUploadsOf(records.map(({ id }) => id));
  const pairs = pairUp(records, (await reread(upload, records, late, settings)).runs);
  const [replacements, added]: [Replacement[], RunToWrite[]] = [[], []];
  for (const [assembled, before] of pairs) {
    const fresh = {
      id: idFor(assembled.identity ?? `${uploadId} ${assembled.draft.slot}`),
      mend: {},
      receivedAt: upload.receivedAt,
    };
    const after = await rebuildRun(before ?? fresh, assembled, upload, settings);
    // A history's line that is not this upload's run is a repeat, stored with an earlier one.
    if (!before && !assembled.identity) added.push(after);
    else if (
      before &&
      (after.timeline || after.caseId !== before.caseId || canonicalJson(after.judged) !== canonicalJson(before.judged))
    )
      replacements.push({ before, after });
  }
  const changed = replacements.filter(
    ({ before, after }) => canonicalJson(after.judged) !== canonicalJson(before.judged),
  );
  const stored = await transaction(async (tx) => {
    const current = new Map((await runRecords({ uploadId }, tx)).map(({ id, mend }) => [id, canonicalJson(mend)]));
    const untouched =
      records.every(({ id, mend }) => current.get(id) === canonicalJson(mend)) &&
      (await lateUploadsOf([...current.keys()], tx)).length === late.length;
    if (!untouched) return false;
    await replaceRuns(tx, replacements);
    await insertRuns(tx, [{ upload, runs: added }]);
    for (const { before, after } of changed.filter(
      (each) => each.before.judged.verdict !== each.after.judged.verdict,
    )) {
      await recordAudit(tx, {
        by: user.name,
        action: "run.reparsed",
        subject: after.id,
        detail: `${before.judged.verdict} → ${after.judged.verdict}: ${after.judged.summary}`,
      });
    }
    return true;
  });
  if (!stored) return reparseUpload(uploadId, user, result);
  await afterRunsChange([...replacements.flatMap(({ before, after }) => [before, after]), ...added]);
  const paired = new Set(pairs.values());
  result.problems.push(
    ...records
      .filter((record) => !paired.has(record))
      .map(({ id }) => `Run ${id} is no longer found in its files, and was left as it was.`),
  );
  result.runs += records.length;
  result.changed += changed.length;
  result.added += added.length;
}

const BATCH_MS = 10_000;

/** Rebuilds runs from their stored files: one run's upload, or a batch of all uploads from the cursor on. */
export async function reparse({ runId, cursor }: { runId?: string; cursor?: string }, user: User): Promise<Reparsed> {
  const result: Reparsed = { uploads: 0, runs: 0, changed: 0, added: 0, dropped: 0, problems: [], nextCursor: null };
  const ids = runId
    ? [orNotFound((await runRecords({ id: runId }))[0], `run ${runId}`).uploadId]
    : await uploadIdsAfter(cursor ?? "", 201);
  const deadline = Date.now() + BATCH_MS;
  for (const id of ids) {
    await reparseUpload(id, user, result).catch((error: unknown) => {
      if (!isProblem(error) || error.status >= 500) throw error;
      if (error.status === 410) result.dropped++;
      else result.problems.push(`Upload ${id} was left as it was: ${error.message}`);
    });
    if (++result.uploads < ids.length && (result.uploads === 200 || Date.now() > deadline))
      return { ...result, nextCursor: id };
  }
  return result;
}
