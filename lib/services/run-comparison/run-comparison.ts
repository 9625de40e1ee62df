import { compareRuns } from "@/lib/analysis/run-comparison/compare";
import type { Subject } from "@/lib/analysis/run-comparison/subject";
import type { RunCharts, RunComparison } from "@/lib/domain/run-comparison/run-comparison";
import { toRunLatencies } from "@/lib/services/latencies/latencies";
import { chartsOfRuns } from "@/lib/store/run-comparison/charts";
import { noiseOfRuns, repeatsOf } from "@/lib/store/run-comparison/repeats";
import { runsWithIds } from "@/lib/store/runs/read";
import { orNotFound } from "@/lib/util/problem";

export async function getRunComparison([baseId = "", ...otherIds]: string[]): Promise<RunComparison> {
  const ids = [baseId, ...otherIds];
  const [runs, noises] = await Promise.all([runsWithIds(ids), noiseOfRuns(ids)]);
  const idsOf = (inStudy: boolean): string[] => runs.flatMap(({ id, study }) => (Boolean(study) === inStudy ? id : []));
  const repeats = (await Promise.all([repeatsOf(idsOf(true), "study"), repeatsOf(idsOf(false), "reference")])).flat();
  const subjectOf = (id: string): Subject => ({
    ...orNotFound(
      runs.find((run) => run.id === id),
      `run ${id}`,
    ),
    noise: noises.find((run) => run.id === id)?.noise ?? null,
    repeats: repeats.filter(({ of }) => of === id),
  });
  return compareRuns(subjectOf(baseId), otherIds.map(subjectOf));
}

export async function getRunCharts(ids: string[]): Promise<RunCharts> {
  const stored = await chartsOfRuns(ids);
  const items = ids.map((id) => {
    const { latencies, metrics, ...own } = orNotFound(
      stored.find((run) => run.id === id),
      `run ${id}`,
    );
    return { ...own, ...toRunLatencies(metrics, latencies) };
  });
  return { items };
}
