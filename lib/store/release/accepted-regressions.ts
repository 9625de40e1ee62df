import { sql } from "kysely";
import type { RunSummary } from "@/lib/domain/runs/run";
import { anyOf, query, rowsOf } from "@/lib/store/query";
import { summaries, summariesOf } from "@/lib/store/runs/rows";

/** The regressions of these cases that were accepted on Trends. */
export async function acceptedRegressionsOf(
  caseIds: string[],
): Promise<{ firstBad: RunSummary; metrics: string[]; recoveredAt: string | null }[]> {
  const accepted = query.selectFrom("Acceptance").select(sql<string>`unnest("runIds")`.as("id"));
  const rows = await rowsOf(
    query
      .selectFrom("Regression")
      .select(["firstBadId", "episodes", "recoveredAt"])
      .where("caseId", "=", anyOf(caseIds))
      .where("firstBadId", "in", accepted),
  );
  const runs = await summariesOf(summaries.where("id", "=", anyOf(rows.map(({ firstBadId }) => firstBadId))));
  return rows.flatMap(({ firstBadId, episodes, recoveredAt }) => {
    const firstBad = runs.find(({ id }) => id === firstBadId);
    return firstBad ? [{ firstBad, metrics: episodes.map(({ metric }) => metric), recoveredAt }] : [];
  });
}
