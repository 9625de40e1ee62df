/** Why a late field is not used. Each function gives the reason, or null where it has none. */
import { recordedOf } from "@/lib/analysis/gates/requests";
import type { DraftRun } from "@/lib/domain/ingest/draft";
import type { Gate, JudgedRun } from "@/lib/domain/runs/run";
import { formatCount } from "@/lib/util/display";
import { isLooser, type SingleField, shown } from "./single-field";

export interface DerivedRun {
  caseId: string;
  profileKey: string;
  draft: DraftRun;
  judged: JudgedRun;
}

const ASK_A_REVIEWER = "A reviewer can edit the run";

/** A label only fills a gap. The branch, the kind and the start always have a value, if only a default. */
export function toLabel({ field, name, valueIn }: SingleField, run: JudgedRun): string | null {
  if (valueIn(run) !== null) return `the run keeps its ${name}, ${shown(valueIn(run))}. ${ASK_A_REVIEWER}`;
  if (field === "experiment" || (field === "arm" && run.experiment === null))
    return `a trial counts toward no build. ${ASK_A_REVIEWER}`;
  if (field === "study") return `a run in a study counts toward no build. ${ASK_A_REVIEWER}`;
  if (field === "bisect") return `a run in a bisection counts toward no build. ${ASK_A_REVIEWER}`;
  if (field === "pathPattern") return `it could change any of the run's fields. ${ASK_A_REVIEWER}`;
  return field === "varies" ? `it would let the arms differ in more. ${ASK_A_REVIEWER}` : null;
}

export function toLimit({ field, value, valueIn }: SingleField, { judged, draft }: DerivedRun): string | null {
  const present = valueIn(judged);
  if (field === "plannedRequests" && draft.inputs.part === "sweep-point") return "a sweep point has no plan of its own";
  if (isLooser(field, value, present)) return `it would loosen the run's limit of ${present}`;
  if (field !== "plannedRequests" || present !== null) return null;
  const [full, begun] = [judged.fullSize.requests, recordedOf(judged.requests) + (draft.inputs.unrecorded ?? 0)];
  if (isLooser(field, value, full)) return `it would loosen the rule's full size of ${formatCount(full)}`;
  return isLooser(field, value, begun) ? `at least ${formatCount(begun)} requests began` : null;
}

export function toOutcome({ value }: SingleField, { outcome, verdict }: JudgedRun): string | null {
  if (value === "failed") return null;
  if (value === "skipped") return "a skipped test can be excused from a release, and this one ran";
  if (outcome !== null && (value === "passed" || (outcome !== "passed" && outcome !== "skipped")))
    return `the run keeps its outcome, ${outcome}`;
  return value === "passed" && verdict !== "pass"
    ? "it cannot pass a run that does not pass without it. Send the test's report"
    : null;
}

/** A failed gate stays failed. One that lacked its evidence may be decided, unless `strictly`, but may not go away. */
export function toGreenerGates(before: Gate[], after: Gate[], strictly = false): string | null {
  const eased = before.find(({ name, status }) => {
    const now = after.find((gate) => gate.name === name)?.status;
    if (status === "fail") return now !== "fail";
    return status === "unknown" && (now === undefined || (strictly && now === "pass"));
  });
  return eased
    ? `it would ease the ${eased.name} gate, which ${eased.status === "fail" ? "fails" : "lacks its evidence"} without it`
    : null;
}

export function toLeavingCase(before: DerivedRun, after: DerivedRun): string | null {
  return before.caseId === after.caseId && before.profileKey === after.profileKey
    ? null
    : `the run had regressed, and would leave the history that shows it. ${ASK_A_REVIEWER}`;
}
