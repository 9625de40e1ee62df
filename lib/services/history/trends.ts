import { leadingMetric, regressedCase } from "@/lib/analysis/triage/items";
import { groupBy } from "@/lib/domain/collections";
import { offsetOf } from "@/lib/domain/paging";
import type { Trend, Trends, TrendsQuery } from "@/lib/domain/trends";
import { trendRunsOf } from "@/lib/store/runs/charts";
import { rankedCases } from "@/lib/store/summaries/triage";
import { trendPoint, usualMetric } from "./history";
import { catchUp } from "./summarise";

const POINTS_EACH = 60;

export async function listTrends(query: TrendsQuery): Promise<Trends> {
  const offset = offsetOf(query.cursor);
  await catchUp();
  const { cases, ...counts } = await rankedCases(query, offset, query.limit);
  const runs = groupBy(
    await trendRunsOf(
      cases.map((each) => each.case.id),
      POINTS_EACH,
    ),
    (run) => run.caseId,
  );
  const items = cases.map(({ case: shown, worst }): Trend => {
    const [own = [], regression] = [runs.get(shown.id), worst && regressedCase(worst, worst.state, null)];
    const lead =
      regression &&
      (query.metric ? regression.metrics.find(({ metric }) => metric === query.metric) : leadingMetric(regression));
    const metric = query.metric ?? lead?.metric ?? usualMetric(own);
    const points = own.flatMap((run) =>
      run.judgements.filter((each) => each.metric === metric).map((judgement) => trendPoint(run, judgement)),
    );
    return { case: shown, metric, state: regression?.state ?? null, change: lead?.change ?? null, points };
  });
  return { items, nextCursor: offset + query.limit < counts.total ? String(offset + query.limit) : null, ...counts };
}
