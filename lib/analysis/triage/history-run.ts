import { barOf } from "@/lib/analysis/regression/reference";
import { pick } from "@/lib/domain/collections";
import { CASE_FIELDS } from "@/lib/domain/fields";
import type { HistoryRun } from "@/lib/domain/judgement";
import type { BriefRun } from "@/lib/domain/run";
import type { Case } from "@/lib/domain/trends";

export type Standing = Pick<BriefRun, "excluded" | "experiment" | "verdict" | "cutDown" | "branch">;

const isSetAside = (run: Standing): boolean => run.experiment !== null || run.excluded !== null;

export function toHistoryRun(run: BriefRun): HistoryRun {
  const { id, branch, verdict, profile, metrics, fullSize, peerNoise, noise } = run;
  return {
    id,
    startedAt: Date.parse(run.startedAt),
    branch,
    verdict,
    setAside: isSetAside(run),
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

/** Why a run shapes no reference, in a word or two. Null for one that does. */
export function asideReason(run: Standing): string | null {
  const bar = barOf({ ...run, setAside: isSetAside(run) });
  if (bar === "set-aside") return run.excluded === null ? "experiment trial" : "excluded";
  if (bar === "verdict") return run.verdict === "fail" ? "failed" : "invalid";
  if (run.cutDown !== null) return "cut-down";
  return bar && `branch ${run.branch}`;
}
