import type { AssembledRun } from "@/lib/analysis/ingest/assembly/assemble";
import type { User } from "@/lib/domain/access/tokens";
import type { Reparsed } from "@/lib/domain/ingest/reparse";
import { findUpload, lateUploadsOf, uploadIdsAfter } from "@/lib/store/ingest/uploads";
import { runRecords } from "@/lib/store/runs/read";
import type { RunRecord } from "@/lib/store/runs/rows";
import { readSettings } from "@/lib/store/settings/settings";
import { isProblem, orNotFound } from "@/lib/util/problem";
import { canonicalJson } from "@/lib/util/text";
import { changeRuns, newVerdicts } from "./change-runs";
import { reread } from "./rebuild";

/** A better reader may draw a run from another of its files. It is still that run if nothing else could be. */
export function pairUp(records: RunRecord[], runs: AssembledRun[]): Map<AssembledRun, RunRecord | undefined> {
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
  const { records, replacements, added } = await changeRuns({ uploadId }, user, async (records) => {
    const upload = await findUpload(uploadId);
    // Its runs were deleted meanwhile.
    if (!upload) return { runs: [], audit: () => [] };
    const late = await lateUploadsOf(records.map(({ id }) => id));
    const pairs = [...pairUp(records, (await reread(upload, records, late, await readSettings())).runs)];
    return {
      runs: pairs.flatMap(([assembled, before]) => (before ? [{ before, assembled }] : [])),
      // A history's line that is not this upload's run is a repeat, stored with an earlier one. And once runs have been
      // deleted, a new one could be any of them under another name.
      found: {
        upload,
        runs: pairs.flatMap(([run, before]) => (before || run.identity || upload.answer.lostRuns ? [] : [run])),
      },
      audit: newVerdicts("run.reparsed"),
      keepsBugs: true,
    };
  });
  const paired = new Set(replacements.map(({ before }) => before));
  result.problems.push(
    ...records
      .filter((record) => !paired.has(record))
      .map(({ id }) => `Run ${id} is no longer found in its files, and was left as it was.`),
  );
  result.runs += records.length;
  result.changed += replacements.filter(
    ({ before, after }) => canonicalJson(after.judged) !== canonicalJson(before.judged),
  ).length;
  result.added += added.length;
}

const BATCH_MS = 10_000;

/** Rebuilds runs from their stored files: one run's upload, or a batch of all uploads from the cursor on. */
export async function reparse({ runId, cursor }: { runId?: string; cursor?: string }, user: User): Promise<Reparsed> {
  const result: Reparsed = { uploads: 0, runs: 0, changed: 0, added: 0, dropped: 0, problems: [], nextCursor: null };
  const ids = runId
    ? [orNotFound((await runRecords({ ids: [runId] }))[0], `run ${runId}`).uploadId]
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
