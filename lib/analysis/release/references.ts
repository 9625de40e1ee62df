/** Which runs give reference numbers. */

import { maxBy } from "es-toolkit";
import { whyShortened } from "@/lib/analysis/regressions/detector/shortened";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import type { LeftOutAs, ReleaseRun } from "@/lib/domain/release/baselines";
import { counts, countsFor, whyNotCounted } from "@/lib/domain/runs/counting";
import { groupBy, isPresent } from "@/lib/util/collections";

export function leftOutAs(run: ReleaseRun): { as: LeftOutAs; reason: string } | null {
  const why = whyNotCounted("baseline", run);
  return why === "shortened" ? { as: "cut-down", reason: run.cutDown ?? "" } : why && { as: why, reason: run.summary };
}

/** Whether a run of the base asks anything of the head. A failed one does, and a smoke run does not. */
export function isOwed(run: ReleaseRun): boolean {
  return whyNotCounted("baseline", run) !== "shortened";
}

/** A stress stage sizes itself by its concurrency, so its request count is held only against the same one. */
export function shortenedAgainst(run: ReleaseRun, others: ReleaseRun[]): string | null {
  const sized = others.map((other) =>
    toHistoryRun(other.concurrency === run.concurrency ? other : { ...other, size: null }),
  );
  return run.cutDown ?? whyShortened(toHistoryRun(run), sized);
}

function samplesOf({ gatedScore }: ReleaseRun): number {
  if (!gatedScore) return 0;
  return gatedScore.samples ?? gatedScore.limit ?? Number.MAX_SAFE_INTEGER;
}

/** A smoke run that came before any full one was not known to be shortened when it was posted. */
export function withSmokeRunsMarked(runs: ReleaseRun[]): ReleaseRun[] {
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
