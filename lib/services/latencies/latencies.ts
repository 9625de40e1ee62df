import { distributionsOf } from "@/lib/analysis/latencies/distributions";
import type { RequestLatencies, RunLatencies } from "@/lib/domain/latencies/latencies";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { latenciesOf } from "@/lib/store/latencies/latencies";
import { orNotFound } from "@/lib/util/problem";

export function toRunLatencies(metrics: Metrics, records: RequestLatencies | null): RunLatencies {
  return { distributions: distributionsOf(metrics, records), records };
}

export async function getLatencies(id: string): Promise<RunLatencies> {
  const { latencies, metrics } = orNotFound(await latenciesOf(id), `run ${id}`);
  return toRunLatencies(metrics, latencies);
}
