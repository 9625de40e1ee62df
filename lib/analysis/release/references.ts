/** Which runs give reference numbers. */
import { cutDownReason } from "@/lib/analysis/regression/cut-down";
import { toHistoryRun } from "@/lib/analysis/triage/history-run";
import type { LeftOutAs } from "@/lib/domain/baselines";
import { groupBy, isPresent, maxBy } from "@/lib/domain/collections";
import type { BriefRun } from "@/lib/domain/run";
import { isReference, isSound } from "@/lib/domain/soundness";

export function leftOutAs(run: BriefRun): { as: LeftOutAs; reason: string } | null {
  if (!isSound(run)) return { as: run.verdict === "fail" ? "failed" : "invalid", reason: run.summary };
  return run.cutDown === null ? null : { as: "cut-down", reason: run.cutDown };
}

function samplesOf({ gatedScore }: BriefRun): number {
  if (!gatedScore) return 0;
  return gatedScore.samples ?? gatedScore.limit ?? Number.MAX_SAFE_INTEGER;
}

/** A smoke run that came before any full one was not known to be cut down when it was posted. */
export function withSmokeRunsMarked(runs: BriefRun[]): BriefRun[] {
  return [...groupBy(runs, ({ caseId }) => caseId).values()].flatMap((repeats) => {
    const full = repeats.filter(isReference);
    if (full.length < 2) return repeats;
    const largest = [maxBy(full, ({ size }) => size ?? 0), maxBy(full, samplesOf)].filter(isPresent).map(toHistoryRun);
    return repeats.map((run) => {
      const reasons = isReference(run) ? largest.map((other) => cutDownReason(toHistoryRun(run), [other])) : [];
      return { ...run, cutDown: run.cutDown ?? reasons.find(isPresent) ?? null };
    });
  });
}
