import { runValue } from "@/lib/analysis/regressions/detector/headline";
import { changeOf } from "@/lib/analysis/regressions/detector/margin";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import type { ComparedCase } from "@/lib/domain/release/comparison";
import type { RunSummary } from "@/lib/domain/runs/run";
import { settingsConflicts } from "@/lib/domain/runs/serving-settings";

export interface AcceptedRegression {
  firstBad: RunSummary;
  metrics: string[];
  /** A position. */
  recoveredAt: string | null;
}

/** An acceptance on Trends is of a level. It says nothing of a head that is worse still, or worse in another metric. */
export function isAcceptedOnTrends(
  { metrics }: ComparedCase,
  head: RunSummary,
  accepted: AcceptedRegression[],
): boolean {
  const standing = accepted.filter(
    ({ firstBad, recoveredAt }) =>
      firstBad.caseId === head.caseId &&
      settingsConflicts(firstBad.profile, head.profile).length === 0 &&
      (recoveredAt === null || recoveredAt > head.position),
  );
  return metrics
    .filter(({ status }) => status === "regressed")
    .every(({ metric, base, head: value, limit }) =>
      standing.some(({ firstBad, metrics: acceptedMetrics }) => {
        const level = acceptedMetrics.includes(metric) ? runValue(toHistoryRun(firstBad), metric) : null;
        const change = level === null ? null : changeOf(value, level);
        return change !== null && change * Math.sign(value - base) <= limit;
      }),
    );
}
