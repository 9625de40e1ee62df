import { MAIN_BRANCHES } from "@/lib/analysis/regression/reference";
import { pick } from "@/lib/domain/collections";
import { CASE_FIELDS } from "@/lib/domain/fields";
import type { HistoryRun } from "@/lib/domain/judgement";
import type { BriefRun } from "@/lib/domain/run";
import type { Case } from "@/lib/domain/trends";

export function toHistoryRun(run: BriefRun): HistoryRun {
  const { id, branch, verdict, profile, metrics, fullSize, peerNoise, noise } = run;
  return {
    id,
    startedAt: Date.parse(run.startedAt),
    branch,
    verdict,
    setAside: run.experiment !== null || run.excluded !== null,
    profile,
    metrics,
    score: run.gatedScore,
    requests: run.size,
    fullSize,
    peerNoise,
    noise,
  };
}

export function caseOf(run: BriefRun): Case {
  return { ...pick(run, CASE_FIELDS), id: run.caseId, test: run.test };
}

export type Standing = Pick<BriefRun, "excluded" | "experiment" | "verdict" | "cutDown" | "branch">;

/** Why a run shapes no reference, in a word or two. Null for one that does. */
export function asideReason(run: Standing): string | null {
  if (run.excluded !== null) return "excluded";
  if (run.experiment !== null) return "experiment trial";
  if (run.verdict === "fail") return "failed";
  if (run.verdict === "invalid") return "invalid";
  if (run.cutDown !== null) return "cut-down";
  return MAIN_BRANCHES.includes(run.branch) ? null : `branch ${run.branch}`;
}
