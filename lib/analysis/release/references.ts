/** Which runs give reference numbers. */

import { maxBy } from "es-toolkit";
import { whyShortened } from "@/lib/analysis/regressions/detector/shortened";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import type { LeftOutAs } from "@/lib/domain/release/baselines";
import { counts, countsFor } from "@/lib/domain/runs/counting";
import type { RunSummary } from "@/lib/domain/runs/run";
import { groupBy, isPresent } from "@/lib/util/collections";

export function leftOutAs(run: RunSummary): { as: LeftOutAs; reason: string } | null {
  if (!countsFor("numbers", run)) return { as: run.verdict === "fail" ? "failed" : "invalid", reason: run.summary };
  return run.cutDown === null ? null : { as: "cut-down", reason: run.cutDown };
}

function samplesOf({ gatedScore }: RunSummary): number {
  if (!gatedScore) return 0;
  return gatedScore.samples ?? gatedScore.limit ?? Number.MAX_SAFE_INTEGER;
}

/** A smoke run that came before any full one was not known to be cut down when it was posted. */
export function withSmokeRunsMarked(runs: RunSummary[]): RunSummary[] {
  return [...groupBy(runs, ({ caseId }) => caseId).values()].flatMap((repeats) => {
    const full = repeats.filter(counts("baseline"));
    if (full.length < 2) return repeats;
    const largest = [maxBy(full, ({ size }) => size ?? 0), maxBy(full, samplesOf)].filter(isPresent).map(toHistoryRun);
    return repeats.map((run) => {
      const reasons = countsFor("baseline", run)
        ? largest.map((other) => whyShortened(toHistoryRun(run), [other]))
        : [];
      return { ...run, cutDown: run.cutDown ?? reasons.find(isPresent) ?? null };
    });
  });
}
