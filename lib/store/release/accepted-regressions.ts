import type { RunSummary } from "@/lib/domain/runs/run";
import { anyOf, query, rowsOf } from "@/lib/store/query";
import { IS_ACCEPTED } from "@/lib/store/regressions/triage";
import { summaries, summariesOf } from "@/lib/store/runs/rows";

/** The regressions of these cases that were accepted on Trends. */
export async function acceptedRegressionsOf(
  caseIds: string[],
): Promise<{ firstBad: RunSummary; metrics: { metric: string; value: number }[]; recoveredAt: string | null }[]> {
  const rows = await rowsOf(
    query
      .selectFrom("Regression")
      .select(["firstBadId", "episodes", "recoveredAt"])
      .where("caseId", "=", anyOf(caseIds))
      .where(IS_ACCEPTED),
  );
  const runs = await summariesOf(summaries.where("id", "=", anyOf(rows.map(({ firstBadId }) => firstBadId))));
  return rows.flatMap(({ firstBadId, episodes, recoveredAt }) => {
    const firstBad = runs.find(({ id }) => id === firstBadId);
    return firstBad ? [{ firstBad, metrics: episodes, recoveredAt }] : [];
  });
}
