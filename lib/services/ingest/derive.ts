/** The one way from a run's facts to its case and verdict. It stores nothing. */
import type { AssembledRun } from "@/lib/analysis/assembly/assemble";
import { caseKey, judgeDraft } from "@/lib/analysis/judge-run";
import { weighLateFields } from "@/lib/analysis/late-fields/weigh";
import { applyRules } from "@/lib/analysis/rules/apply-rules";
import { type Aliases, chooseLastCase, needsLastCase, settleFields } from "@/lib/analysis/settle-fields";
import type { DraftRun, RunBasis } from "@/lib/domain/draft";
import { CASE_FIELDS, type Mend } from "@/lib/domain/fields";
import type { GateRule } from "@/lib/domain/gate-rule";
import { idFor } from "@/lib/domain/ids";
import { profileKey } from "@/lib/domain/profile";
import type { CaseFields } from "@/lib/domain/run";
import { testKey } from "@/lib/domain/test-name";
import type { Upload } from "@/lib/domain/upload";
import type { RunRecord, RunToWrite } from "@/lib/store/runs/rows";

export type CasesSeen = (test: string, hardware: string | null) => Promise<CaseFields[]>;

export interface RunFacts extends Pick<RunToWrite, "id" | "draft" | "timeline"> {
  mend: Mend;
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
  return { id, draft, timeline, mend: {}, receivedAt: upload.receivedAt };
}

const withBasis = (draft: DraftRun, more: Partial<RunBasis>): DraftRun => ({
  ...draft,
  basis: { ...draft.basis, ...more },
});

/**
 * A crash or a skip leaves only a test id. Without its last case, the real case would look missing. A stored run stays
 * where it is, whatever its test has run since, until its labels change or the runs that named its case leave.
 */
async function lastCaseOf(
  draft: DraftRun,
  { mend, before }: RunFacts,
  { aliases, casesSeen }: Board,
): Promise<CaseFields | undefined> {
  const settled = settleFields(draft, mend, aliases);
  const { test, hardware = null } = settled.fields;
  if (!test || !needsLastCase(draft, settled)) return undefined;
  const joined = before?.draft.basis.inherited;
  const { fields } = settleFields(withBasis(draft, { inherited: joined }), mend, aliases);
  const isSameTest = testKey(before?.judged.test ?? "") === testKey(test);
  const isAsBefore = isSameTest && CASE_FIELDS.every((name) => (fields[name] ?? null) === before?.judged[name]);
  if (isAsBefore && (!joined || before?.caseIsNamed)) return joined;
  const preferred = !isAsBefore && isSameTest && joined?.hardware === hardware ? [joined] : [];
  return chooseLastCase(draft, settled, [...preferred, ...(await casesSeen(testKey(test), hardware))], aliases);
}

async function deriveWith(fromLate: RunBasis["fromLate"], facts: RunFacts, board: Board): Promise<RunToWrite> {
  const { id, mend, receivedAt, timeline } = facts;
  const { aliases, rules } = board;
  // Nothing that was derived before may count as a fact.
  const bare = withBasis(facts.draft, { fromLate, inherited: undefined, defaults: undefined, fullSize: undefined });
  const placed = withBasis(bare, { inherited: await lastCaseOf(bare, facts, board) });
  const draft = withBasis(placed, applyRules(placed, settleFields(placed, mend, aliases), rules, aliases));
  const judged = judgeDraft(draft, { mend, aliases, receivedAt });
  const caseId = idFor(caseKey(judged, draft.basis.load !== null || draft.basis.inherited !== undefined));
  return { id, caseId, profileKey: idFor(profileKey(judged.profile)), draft, judged, timeline };
}

export async function deriveRun(facts: RunFacts, board: Board): Promise<RunToWrite> {
  const { late } = facts.draft.basis;
  const fromLate =
    late &&
    (await weighLateFields(late, {
      edited: Object.keys(facts.mend),
      aliases: board.aliases,
      runWith: (fields) => deriveWith({ fields, warnings: [] }, facts, board),
    }));
  return deriveWith(fromLate, facts, board);
}
