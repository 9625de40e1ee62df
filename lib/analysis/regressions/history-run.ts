import { pick } from "es-toolkit";
import type { SweepRun } from "@/lib/domain/regressions/drop";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import type { RunReadings } from "@/lib/domain/regressions/readings";
import type { Case } from "@/lib/domain/regressions/trends";
import { type StandingFor, whyNotCounted } from "@/lib/domain/runs/counting";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import type { RunSummary } from "@/lib/domain/runs/run";

export function toHistoryRun(run: RunReadings): HistoryRun {
  const { id, position, branchRole, excluded, experiment, verdict, profile, metrics, fullSize, noise } = run;
  const [score, requests] = [run.gatedScore, run.size];
  return {
    id,
    position,
    test: run.test,
    build: run.build,
    judgedWith: run.judgedWith,
    branchRole,
    excluded,
    experiment,
    study: run.study,
    bisect: run.bisect,
    verdict,
    profile,
    metrics,
    score,
    requests,
    fullSize,
    peerNoise: run.peerNoise ?? null,
    noise,
  };
}

export function toSweepRun(run: RunReadings): SweepRun {
  const { caseId, isl, osl, judgements = [] } = run;
  return { ...toHistoryRun(run), caseId, workload: `${isl}/${osl}`, judgements };
}

export function caseOf(run: RunSummary): Case {
  return { ...pick(run, CASE_FIELDS), id: run.caseId, test: run.test };
}

export type Standing = StandingFor<"reference"> & Pick<RunSummary, "branch">;

/** Why a run shapes no reference, as the API words it. Null for one that does. */
export function asideReason(run: Standing): string | null {
  const reason = whyNotCounted("reference", run);
  if (reason === "release-branch" || reason === "other-branch") return `branch ${run.branch}`;
  return reason === "trial" ? "experiment trial" : reason === "shortened" ? "cut-down" : reason;
}
