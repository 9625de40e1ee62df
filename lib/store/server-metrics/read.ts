import type { ServerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { firstOf, query } from "@/lib/store/query";

/** Undefined where there is no such run. */
export function serverMetricsOf(runId: string): Promise<{ serverMetrics: ServerMetrics | null } | undefined> {
  return firstOf(query.selectFrom("Run").select("serverMetrics").where("id", "=", runId));
}
