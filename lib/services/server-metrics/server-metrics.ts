import type { ServerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { serverMetricsOf } from "@/lib/store/server-metrics/read";
import { orNotFound } from "@/lib/util/problem";

export async function getServerMetrics(runId: string): Promise<{ serverMetrics: ServerMetrics | null }> {
  return orNotFound(await serverMetricsOf(runId), `run ${runId}`);
}
