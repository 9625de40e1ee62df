import { pick, uniq } from "es-toolkit";
import {
  busiestConcurrency,
  curvesOf,
  MOST_LINES,
  metricsToChart,
  plotted,
  shareLines,
} from "@/lib/analysis/performance/curves";
import type { Performance, PerformanceCurve, PerformanceQuery } from "@/lib/domain/performance/performance";
import { chartedRunsOf, latestRuns, runCountsOf } from "@/lib/store/performance/runs";
import { groupBy, isPresent } from "@/lib/util/collections";
import { chooseWorkload } from "./workload";

const POINTS_EACH = 200;

export async function performanceView({
  concurrency: wanted,
  setups: keys,
  linesPerHardware,
  view,
  tokens,
  stat,
  ...query
}: PerformanceQuery): Promise<Performance> {
  const { workload, lengths } = await chooseWorkload(query);
  const latest = lengths && workload.model ? await latestRuns({ ...query, model: workload.model }, lengths) : [];
  const runCounts = await runCountsOf(uniq(latest.map((run) => run.caseId)), query);
  const setups = curvesOf(latest, runCounts);
  const picked = setups.filter(({ key }) => keys?.split(",").includes(key)).slice(0, MOST_LINES);
  const drawn = picked.length > 0 ? picked : shareLines(setups, linesPerHardware);

  const pool = picked.length > 0 ? picked : setups;
  const concurrencies = uniq(pool.flatMap(({ curve }) => curve.map((run) => run.concurrency)).filter(isPresent)).sort(
    (a, b) => a - b,
  );
  const concurrency = wanted ?? busiestConcurrency(pool, runCounts);
  const caseAt = (setup: PerformanceCurve): string =>
    setup.curve.find((run) => run.concurrency === concurrency)?.caseId ?? "";
  const longestFirst = pool
    .filter(caseAt)
    .sort((a, b) => (runCounts.get(caseAt(b)) ?? 0) - (runCounts.get(caseAt(a)) ?? 0));
  const followed = picked.length > 0 ? longestFirst : shareLines(longestFirst, linesPerHardware);
  const curveOnly = view === "curve" && concurrencies.length > 0;
  const runs = curveOnly ? [] : await chartedRunsOf(followed.map(caseAt), query, POINTS_EACH);
  const histories = groupBy(runs, (run) => run.caseId);
  const { stats, charted } = metricsToChart(setups, { tokens, stat });
  const shown = [...charted.throughputs, ...charted.latencies];

  const lined = groupBy(uniq([...drawn, ...followed]), (setup) => setup.hardware);
  return {
    ...workload,
    concurrency,
    concurrencies,
    stats,
    charted,
    setups: (curveOnly ? drawn : setups).map((setup) => ({
      ...setup,
      drawn: drawn.includes(setup),
      line: Math.max(0, lined.get(setup.hardware)?.indexOf(setup) ?? 0),
      overTime: (histories.get(caseAt(setup)) ?? []).map((run) =>
        plotted(tokens ? { ...run, metrics: pick(run.metrics, shown) } : run),
      ),
    })),
  };
}
