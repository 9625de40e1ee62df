import { leadingMetric, regressedCase } from "@/lib/analysis/regressions/items";
import { offsetOf } from "@/lib/domain/api/paging";
import type { Trend, Trends, TrendsQuery } from "@/lib/domain/regressions/trends";
import { rankedCases } from "@/lib/store/regressions/triage";
import { lastMeasuredOf, trendRunsOf } from "@/lib/store/runs/charts";
import { groupBy } from "@/lib/util/collections";
import { trendPoint, usualMetric } from "./history";

const POINTS_EACH = 60;
/** What is true of every run of a trend. */
const ON_MAIN = { branch: "main", branchRole: "main", experiment: null, excluded: null } as const;

export async function listTrends(query: TrendsQuery): Promise<Trends> {
  const offset = offsetOf(query.cursor);
  const { cases, ...counts } = await rankedCases(query, offset, query.limit);
  const caseIds = cases.map((each) => each.case.id);
  const measured = groupBy(query.metric ? [] : await lastMeasuredOf(caseIds, POINTS_EACH), (run) => run.caseId);
  const trends = cases.map(({ case: shown, worst }): Omit<Trend, "points"> => {
    const regression = worst && regressedCase(worst, worst.state, null);
    const lead =
      regression &&
      (query.metric ? regression.metrics.find(({ metric }) => metric === query.metric) : leadingMetric(regression));
    const metric = query.metric ?? lead?.metric ?? usualMetric(measured.get(shown.id) ?? []);
    return { case: shown, metric, state: regression?.state ?? null, change: lead?.change ?? null };
  });
  const runs = await trendRunsOf(
    trends.map(({ case: { id }, metric }) => ({ caseId: id, metric })),
    POINTS_EACH,
  );
  const items = trends.map((trend, at) => ({
    ...trend,
    points: (runs[at] ?? []).map((run) => trendPoint({ ...run, ...ON_MAIN }, run.judgement)),
  }));
  return { items, nextCursor: offset + query.limit < counts.total ? String(offset + query.limit) : null, ...counts };
}
