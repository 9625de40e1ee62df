/**
 * A reviewer's limits and outcome are weighed as the last of a run's late fields, so they too can only tighten. What
 * excuses a failure is a waiver, which names a bug and expires.
 */
import type { DraftRun } from "@/lib/domain/ingest/draft";
import { type Edit, gatingIn, postedEntries } from "@/lib/domain/runs/edits";
import type { RunEdits } from "@/lib/domain/runs/fields";
import type { DerivedRun } from "./objections";
import { isInEffect, singleFields, spelt } from "./single-field";
import { whyNotUsed } from "./weigh";

export function withEditedLimits(draft: DraftRun, { gating = {} }: RunEdits): DraftRun {
  const uploaded = draft.inputs.late?.filter(({ edited }) => !edited) ?? [];
  const late = singleFields(gating).length > 0 ? [...uploaded, { fields: gating, edited: true }] : uploaded;
  return { ...draft, inputs: { ...draft.inputs, late: late.length > 0 ? late : undefined } };
}

/** Why a run cannot take this edit's limits or outcome, or null if it has taken them all. */
export function objectionTo(edit: Edit, edits: { before: RunEdits; after: RunEdits }, run: DerivedRun): string | null {
  const given = new Map(postedEntries(gatingIn(edit)));
  if (given.size === 0) return null;
  const unused = singleFields(edits.after.gating ?? {}).find(
    (field) => given.has(field.name) && !isInEffect(field, run.judged, new Map()),
  );
  if (unused) {
    const reason = whyNotUsed({ ...unused, edited: true }, run.draft.inputs.fromLate?.warnings ?? []);
    return `cannot take ${spelt(unused)}${reason ? `: ${reason}` : "."}`;
  }
  if (edit.outcome === "passed") return "cannot take outcome=passed, which only its test can report.";
  const edited = new Map(postedEntries(edits.before.gating ?? {}));
  const kept = postedEntries(run.judged).find(
    ([name, value]) => value !== null && given.get(name) === null && !edited.has(name),
  );
  return kept ? `keeps its ${kept[0]}, which no edit set.` : null;
}
