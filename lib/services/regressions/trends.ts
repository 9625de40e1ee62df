import { firstBadBuildOf } from "@/lib/analysis/regressions/metric-regressions";
import { latestFailures, trendPoints, usualMetric } from "@/lib/analysis/regressions/trend-points";
import { leadingMetric, regressedCase } from "@/lib/analysis/regressions/triage";
import { offsetOf } from "@/lib/domain/api/paging";
import type { Trends, TrendsQuery } from "@/lib/domain/regressions/trends";
import { timesIn } from "@/lib/domain/runs/position";
import {
  casesWithIds,
  lastMetricsOf,
  rankedCases,
  trendRunsOf,
  worstRegressionsOf,
} from "@/lib/store/regressions/trends";

const POINTS_EACH = 60;
/** What is true of every run of a trend. */
const ON_MAIN = {
  branch: "main",
  branchRole: "main",
  experiment: null,
  study: null,
  bisect: null,
  excluded: null,
} as const;

export async function listTrends(query: TrendsQuery): Promise<Trends> {
  const offset = offsetOf(query.cursor);
  const { caseIds, ...counts } = await rankedCases(query, offset);
  const [cases, regressions, measured] = await Promise.all([
    casesWithIds(caseIds),
    worstRegressionsOf(caseIds, query.metric),
    query.metric ? undefined : lastMetricsOf(caseIds, POINTS_EACH),
  ]);
  const trends = cases.map((shown) => {
    const worst = regressions.get(shown.id);
    const led = query.metric ?? (worst && leadingMetric(regressedCase(worst))?.metric);
    const lead = worst?.metrics.find(({ metric }) => metric === led);
    return {
      case: shown,
      metric: led ?? usualMetric(measured?.get(shown.id)),
      state: worst?.state ?? null,
      change: lead?.change ?? null,
      regression: lead ? firstBadBuildOf(lead, null) : null,
    };
  });
  const runsOf = await trendRunsOf(
    trends.map(({ case: { id }, metric }) => ({ caseId: id, metric })),
    POINTS_EACH,
  );
  const items = trends.map((trend) => {
    const runs = (runsOf.get(trend.case.id) ?? []).map((run) => ({
      ...run,
      ...ON_MAIN,
      startedAt: timesIn(run.position).startedAt,
    }));
    const judged = runs.flatMap((run) => (run.judgement ? [{ run, judgement: run.judgement }] : []));
    return { ...trend, latestFailure: latestFailures(runs).latestFailure, points: trendPoints(judged) };
  });
  return { items, nextCursor: offset + query.limit < counts.total ? String(offset + query.limit) : null, ...counts };
}
