import { sql } from "kysely";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { anyOf, query, rowsOf } from "@/lib/store/query";

export function chartsOfRuns(ids: string[]) {
  return rowsOf(
    query
      .selectFrom("Run")
      .select(["id", "latencies", "timeline", "serverMetrics", sql<Metrics>`detail -> 'metrics'`.as("metrics")])
      .where("id", "=", anyOf(ids)),
  );
}
