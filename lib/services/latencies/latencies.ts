import { distributionsOf } from "@/lib/analysis/latencies/distributions";
import type { RunLatencies } from "@/lib/domain/latencies/latencies";
import { latenciesOf } from "@/lib/store/latencies/latencies";
import { orNotFound } from "@/lib/util/problem";

export async function getLatencies(id: string): Promise<RunLatencies> {
  const { latencies, metrics } = orNotFound(await latenciesOf(id), `run ${id}`);
  return { distributions: distributionsOf(metrics, latencies), records: latencies };
}
