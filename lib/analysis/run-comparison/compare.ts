import { pick } from "es-toolkit";
import type { RunComparison, RunDifference } from "@/lib/domain/run-comparison/run-comparison";
import { caseDetail } from "@/lib/domain/runs/case-label";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { differencesOf } from "./differences";
import { compareMetrics } from "./metrics";
import { namesOf } from "./names";
import { compareScores } from "./scores";
import type { Subject } from "./subject";
import { summaryOf } from "./summary";
import { warningsAbout } from "./warnings";

const SHOWN = [
  ...["id", "name", "caseId", "model", "hardware", "startedAt", "verdict", "summary", "requests"],
  ...["cutDown", "excluded", "experiment", "study", "bisect"],
] as const;

function sharedLabel(base: Subject, differences: RunDifference[]): string {
  const differing = differences.map(({ key }) => key);
  // One length alone would read as `1024/?`.
  if (differing.includes("isl") || differing.includes("osl")) differing.push("isl", "osl");
  const blanks = CASE_FIELDS.filter((field) => differing.includes(field)).map((field) => [field, null]);
  const shared: Subject = { ...base, ...Object.fromEntries(blanks) };
  return [shared.model, shared.hardware, caseDetail(shared)].filter(Boolean).join(" · ");
}

/** Any runs against a reference, however unlike. */
export function compareRuns(base: Subject, others: Subject[]): RunComparison {
  const subjects = [base, ...others];
  const differences = differencesOf(subjects);
  const names = namesOf(subjects, differences);
  const runs = subjects.map((run, at) => ({ ...run, name: names[at] ?? run.id }));
  const [metrics, scores] = [compareMetrics(base, runs), compareScores(runs)];
  return {
    runs: runs.map((run) => pick(run, SHOWN)),
    summary: summaryOf(runs, metrics, scores),
    shared: sharedLabel(base, differences),
    warnings: warningsAbout(runs),
    differences,
    metrics,
    scores,
  };
}
