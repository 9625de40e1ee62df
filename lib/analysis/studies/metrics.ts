/** Which metrics a study is charted and ranked by. */
import { maxBy, uniq } from "es-toolkit";
import { LATENCY_STATS } from "@/lib/domain/performance/performance";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { Study, StudyQuery, StudyRun } from "@/lib/domain/studies/study";
import { isPresent } from "@/lib/util/collections";
import { compareNaturally } from "@/lib/util/text";

const LATENCIES = ["ttft", "tpot", "e2e"];

type Chosen = Pick<Study, "metric" | "metricChoices" | "stat" | "statChoices" | "charted">;

export function chooseMetrics(runs: StudyRun[], query: StudyQuery): Chosen {
  const metricChoices = uniq(
    runs.flatMap((run) => [...Object.keys(run.metrics), ...(run.gatedScore ? [SCORE_KEY] : [])]),
  ).sort(compareNaturally);
  const has = (key: string): boolean => metricChoices.includes(key);
  const holders = (stat: string): number =>
    runs.filter(({ metrics }) => LATENCIES.some((name) => `${name}.${stat}` in metrics)).length;
  const statChoices = LATENCY_STATS.filter((each) => holders(each) > 0);
  const stat = query.stat ?? maxBy(statChoices, holders) ?? null;
  const throughput = ["output_throughput", "total_throughput", "request_throughput"].find(has);
  // More GPUs serve more, which is no finding.
  const sizes = uniq(runs.filter(({ kind }) => kind !== "accuracy").map(({ gpus }) => gpus));
  const perGpu = sizes.length > 1 && sizes.every(Boolean);
  const throughputs = [...(perGpu ? [`${throughput}_per_gpu`] : []), throughput];
  const usual = [...throughputs, ...LATENCIES.map((name) => `${name}.${stat}`), SCORE_KEY]
    .filter(isPresent)
    .filter(has);
  const metric = query.metric?.replace(/^metrics\./, "") ?? usual[0] ?? metricChoices[0] ?? null;
  return { metric, metricChoices, stat, statChoices, charted: uniq([metric, ...usual]).filter(isPresent) };
}
