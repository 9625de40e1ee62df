import { changeOf } from "@/lib/analysis/regressions/detector/margin";
import type { ComparedCase } from "@/lib/domain/release/comparison";
import type { RunSummary } from "@/lib/domain/runs/run";
import { settingsConflicts } from "@/lib/domain/runs/serving-settings";

export interface AcceptedRegression {
  firstBad: RunSummary;
  /** With the level that each was accepted at. */
  metrics: { metric: string; value: number }[];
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
      standing.some(({ metrics: levels }) => {
        const level = levels.find((each) => each.metric === metric);
        const change = level ? changeOf(value, level.value) : null;
        return change !== null && change * Math.sign(value - base) <= limit;
      }),
    );
}
