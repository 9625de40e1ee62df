import { sql } from "kysely";
import type { RequestLatencies } from "@/lib/domain/latencies/latencies";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { firstOf, query } from "@/lib/store/query";

export function latenciesOf(id: string): Promise<{ latencies: RequestLatencies | null; metrics: Metrics } | undefined> {
  return firstOf(
    query
      .selectFrom("Run")
      .select(["latencies", sql<Metrics>`detail -> 'metrics'`.as("metrics")])
      .where("id", "=", id),
  );
}
