/** Each of these is about the cases that the regression has now, under the filter that the reviewer saw it through. */
import type { User } from "@/lib/domain/access/tokens";
import type { TriageFilter, TriageItem, TriageState } from "@/lib/domain/regressions/trends";
import type { NoteKind } from "@/lib/domain/triage/constants";
import type { Assignment, NewNote } from "@/lib/domain/triage/notes";
import { regressionIn, regressionNow } from "@/lib/services/regressions/triage";
import { recordAudit } from "@/lib/store/access/audit";
import { transaction } from "@/lib/store/db";
import { insertNote } from "@/lib/store/triage/notes";

const ACTIONS: Record<NoteKind, string> = {
  comment: "regression.commented",
  owner: "regression.assigned",
  bug: "regression.linked",
  dismissed: "regression.dismissed",
  reopened: "regression.reopened",
};

export interface Target {
  id: string;
  filter: TriageFilter;
  user: User;
}

async function addNotes(
  { id, filter, user }: Target,
  state: TriageState | null,
  notesFor: (item: TriageItem) => NewNote[],
): Promise<TriageItem> {
  const found = await regressionIn(state, id, filter);
  await transaction(async (tx) => {
    for (const note of notesFor(found.item)) {
      await insertNote(tx, found.runIds, note, user.name);
      const said = note.text ?? (note.kind === "owner" || note.kind === "bug" ? "none" : null);
      const detail = said ? `${found.item.summary}: ${said}` : found.item.summary;
      await recordAudit(tx, { by: user.name, action: ACTIONS[note.kind], subject: found.subject, detail });
    }
  });
  return regressionNow(found, filter);
}

export function assign(target: Target, given: Assignment): Promise<TriageItem> {
  return addNotes(target, null, (item) =>
    (["owner", "bug"] as const).flatMap((kind) => {
      const text = given[kind];
      return text === undefined || text === item[kind] ? [] : [{ kind, text }];
    }),
  );
}

export function addComment(target: Target, text: string): Promise<TriageItem> {
  return addNotes(target, null, () => [{ kind: "comment", text }]);
}

export function dismiss(target: Target, reason: string | null): Promise<TriageItem> {
  return addNotes(target, "open", () => [{ kind: "dismissed", text: reason }]);
}

export async function undoDismissal(target: Target): Promise<void> {
  await addNotes(target, "dismissed", () => [{ kind: "reopened", text: null }]);
}
