import { leadingMetric } from "@/lib/analysis/triage/items";
import { groupBy } from "@/lib/domain/collections";
import { pageOf } from "@/lib/domain/paging";
import type { RegressedCase, Trend, Trends, TrendsQuery } from "@/lib/domain/trends";
import { caseActivity } from "@/lib/store/cases";
import { trendRunsOf } from "@/lib/store/runs/charts";
import { trendPoint, usualMetric } from "./history";
import { allTriageItems } from "./triage";

const POINTS_EACH = 60;

/** Cases with an open regression first, then accepted and recovered ones, each by size against noise; then the rest. */
export async function listTrends(query: TrendsQuery): Promise<Trends> {
  const regressions = (await allTriageItems(query))
    .flatMap(({ cases }) => cases)
    .filter(({ metrics }) => !query.metric || metrics.some(({ metric }) => metric === query.metric));
  const stateRank = ({ state }: RegressedCase): number => ["open", "accepted", "recovered"].indexOf(state);
  const worst = groupBy(
    regressions.sort((a, b) => stateRank(a) - stateRank(b) || b.size - a.size),
    (each) => each.case.id,
  );
  const rank = new Map([...worst.keys()].map((id, index) => [id, index]));
  const activity = await caseActivity(query, 8);
  const cases = activity
    .filter(({ times }) => times.length > 1)
    .sort(
      (a, b) =>
        (rank.get(a.case.id) ?? rank.size) - (rank.get(b.case.id) ?? rank.size) ||
        b.times.length - a.times.length ||
        (b.times[0] ?? 0) - (a.times[0] ?? 0) ||
        a.case.id.localeCompare(b.case.id),
    );
  const { items, nextCursor } = pageOf(cases, query);
  const runs = groupBy(
    await trendRunsOf(
      items.map((each) => each.case.id),
      POINTS_EACH,
    ),
    (run) => run.caseId,
  );
  const trends = items.map(({ case: shown }): Trend => {
    const [own = [], regression] = [runs.get(shown.id), worst.get(shown.id)?.[0]];
    const lead =
      regression &&
      (query.metric ? regression.metrics.find(({ metric }) => metric === query.metric) : leadingMetric(regression));
    const metric = query.metric ?? lead?.metric ?? usualMetric(own);
    const points = own.flatMap((run) =>
      run.judgements.filter((each) => each.metric === metric).map((judgement) => trendPoint(run, judgement)),
    );
    return { case: shown, metric, state: regression?.state ?? null, change: lead?.change ?? null, points };
  });
  return {
    items: trends,
    nextCursor,
    total: cases.length,
    open: [...worst.values()].filter(([first]) => first?.state === "open").length,
    single: activity.length - cases.length,
  };
}
