/** A reviewer's changes to runs. Their uploads stay as they came, and the changes outlive any reparse. */
import { objectionTo } from "@/lib/analysis/ingest/late-fields/edited-limits";
import type { User } from "@/lib/domain/access/tokens";
import { type Edit, masked, postedEntries, withEdit } from "@/lib/domain/runs/edits";
import type { JudgedRun } from "@/lib/domain/runs/run";
import type { ChangedRuns } from "@/lib/domain/runs/selection";
import { type Changed, changeEach, newVerdicts } from "@/lib/services/ingest/change-runs";
import type { Replacement } from "@/lib/store/runs/write";
import { Problem } from "@/lib/util/problem";

function told({ replacements }: Changed): ChangedRuns {
  const verdicts = replacements.map(({ before, after }) => ({
    id: after.id,
    before: before.judged.verdict,
    after: after.judged.verdict,
  }));
  return { changed: replacements.length, verdicts: verdicts.filter(({ before, after }) => before !== after) };
}

function describeEdit(names: string[], before: JudgedRun, after: JudgedRun): string {
  const [was, now] = [before, after].map((run) => new Map([...postedEntries(run), ["verdict", run.verdict]]));
  // The verdict goes first, since a long entry is cut.
  return [...(before.verdict === after.verdict ? [] : ["verdict"]), ...names]
    .map((name) => `${name} ${JSON.stringify(was?.get(name) ?? null)} → ${JSON.stringify(now?.get(name) ?? null)}`)
    .join(", ");
}

function refuseLooser(edit: Edit, { before, after, edits = before.edits }: Replacement): void {
  const objection = objectionTo(edit, { before: before.edits, after: edits }, after);
  if (objection)
    throw new Problem(
      422,
      `Run ${before.id} ${objection} An edit can only tighten a limit or worsen an outcome, so excuse a failure with a waiver. Nothing was changed.`,
    );
}

export async function editRuns(ids: string[], given: Edit, user: User): Promise<ChangedRuns> {
  const edit = masked(given);
  const names = postedEntries(edit).map(([name]) => name);
  if (names.length === 0) throw new Problem(422, "The body names no field to edit.");
  return told(
    await changeEach(ids, user, async (records) => ({
      runs: records.map((before) => ({ before, edits: withEdit(before.edits, edit) })),
      check: (replacement) => refuseLooser(edit, replacement),
      audit: (was, now) => [{ action: "run.mended", detail: describeEdit(names, was, now) }],
      announces: true,
    })),
  );
}

/** Takes bad runs out of references, baselines and comparisons, or with a null reason puts them back. */
export async function excludeRuns(ids: string[], reason: string | null, user: User): Promise<ChangedRuns> {
  return told(
    await changeEach(ids, user, async (records) => ({
      runs: records.filter(({ excluded }) => excluded !== reason).map((before) => ({ before, excluded: reason })),
      audit: (was, now) => [
        { action: reason ? "run.excluded" : "run.restored", detail: reason ?? "It counts again." },
        ...newVerdicts("run.judged-again")(was, now),
      ],
    })),
  );
}
