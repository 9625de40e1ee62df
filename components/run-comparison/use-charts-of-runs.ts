import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { send } from "@/lib/client/api";
import type { RunLatencies } from "@/lib/domain/latencies/latencies";
import type { Timeline } from "@/lib/domain/runs/timeline";

export type RunCharts = RunLatencies & { timeline: Timeline | null };

/** What the charts need of each run, by its id. It comes as one answer, so that they are drawn once. */
export function useChartsOfRuns(ids: string[]): UseQueryResult<Record<string, RunCharts>> {
  return useQuery({
    queryKey: ["charts of runs", ...ids.toSorted()],
    async queryFn({ signal }) {
      const each = ids.map(async (id): Promise<[string, RunCharts]> => {
        const [latencies, timed] = await Promise.all([
          send("GET", "/runs/{id}/latencies", { path: { id }, signal }),
          send("GET", "/runs/{id}/timeline", { path: { id }, signal }),
        ]);
        return [id, { ...latencies, ...timed }];
      });
      return Object.fromEntries(await Promise.all(each));
    },
  });
}
