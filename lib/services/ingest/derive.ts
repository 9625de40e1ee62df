/** The one way from a run's facts to its case and verdict. It stores nothing. */

import { applyRules } from "@/lib/analysis/gates/rules/apply-rules";
import type { AssembledRun } from "@/lib/analysis/ingest/assembly/assemble";
import { caseKey, judgeDraft } from "@/lib/analysis/ingest/judge-run";
import { weighLateFields } from "@/lib/analysis/ingest/late-fields/weigh";
import { type Aliases, chooseLastCase, needsLastCase, settleFields } from "@/lib/analysis/ingest/settle-fields";
import type { GateRule } from "@/lib/domain/gates/gate-rule";
import type { DraftRun, RunInputs } from "@/lib/domain/ingest/draft";
import type { Upload } from "@/lib/domain/ingest/upload";
import { CASE_FIELDS, type RunEdits } from "@/lib/domain/runs/fields";
import type { CaseFields } from "@/lib/domain/runs/run";
import { profileKey } from "@/lib/domain/runs/serving-settings";
import { testKey } from "@/lib/domain/runs/test-name";
import type { RunRecord, RunToWrite } from "@/lib/store/runs/rows";
import { idFor } from "@/lib/util/ids";

export type CasesSeen = (test: string, hardware: string | null) => Promise<CaseFields[]>;

export interface RunFacts extends Pick<RunToWrite, "id" | "draft" | "timeline"> {
  edits: RunEdits;
  receivedAt: string;
  /** The run as it is stored, unless it is new. */
  before?: RunRecord;
}

export interface Board {
  /** Today's. */
  aliases: Aliases;
  /** Those in force when the run was posted. */
  rules: GateRule[];
  casesSeen: CasesSeen;
}

export function newRun(
  { draft, timeline, identity }: AssembledRun,
  upload: Pick<Upload, "id" | "receivedAt">,
): RunFacts {
  const id = idFor(identity ?? `${upload.id} ${draft.slot}`);
  return { id, draft, timeline, edits: {}, receivedAt: upload.receivedAt };
}

const withInputs = (draft: DraftRun, more: Partial<RunInputs>): DraftRun => ({
  ...draft,
  inputs: { ...draft.inputs, ...more },
});

/**
 * A crash or a skip leaves only a test id. Without its last case, the real case would look missing. A stored run stays
 * where it is, whatever its test has run since, until its labels change or the runs that named its case leave.
 */
async function lastCaseOf(
  draft: DraftRun,
  { edits, before }: RunFacts,
  { aliases, casesSeen }: Board,
): Promise<CaseFields | undefined> {
  const settled = settleFields(draft, edits, aliases);
  const { test, hardware = null } = settled.fields;
  if (!test || !needsLastCase(draft, settled)) return undefined;
  const joined = before?.draft.inputs.inherited;
  const { fields } = settleFields(withInputs(draft, { inherited: joined }), edits, aliases);
  const isSameTest = testKey(before?.judged.test ?? "") === testKey(test);
  const isAsBefore = isSameTest && CASE_FIELDS.every((name) => (fields[name] ?? null) === before?.judged[name]);
  if (isAsBefore && (!joined || before?.caseIsNamed)) return joined;
  const preferred = !isAsBefore && isSameTest && joined?.hardware === hardware ? [joined] : [];
  return chooseLastCase(draft, settled, [...preferred, ...(await casesSeen(testKey(test), hardware))], aliases);
}

async function deriveWith(fromLate: RunInputs["fromLate"], facts: RunFacts, board: Board): Promise<RunToWrite> {
  const { id, edits, receivedAt, timeline } = facts;
  const { aliases, rules } = board;
  // Nothing that was derived before may count as a fact.
  const bare = withInputs(facts.draft, { fromLate, inherited: undefined, defaults: undefined, fullSize: undefined });
  const placed = withInputs(bare, { inherited: await lastCaseOf(bare, facts, board) });
  const draft = withInputs(placed, applyRules(placed, settleFields(placed, edits, aliases), rules, aliases));
  const judged = judgeDraft(draft, { edits, aliases, receivedAt });
  const caseId = idFor(caseKey(judged, draft.inputs.load !== null || draft.inputs.inherited !== undefined));
  return { id, caseId, profileKey: idFor(profileKey(judged.profile)), draft, judged, timeline };
}

export async function deriveRun(facts: RunFacts, board: Board): Promise<RunToWrite> {
  const { late } = facts.draft.inputs;
  const fromLate =
    late &&
    (await weighLateFields(late, {
      edited: Object.keys(facts.edits),
      aliases: board.aliases,
      runWith: (fields) => deriveWith({ fields, warnings: [] }, facts, board),
    }));
  return deriveWith(fromLate, facts, board);
}
