import { uniq } from "es-toolkit";
import type { ItemExtent, ItemHead, Regression } from "@/lib/domain/regressions/regression";
import type { Acceptance, RegressedCase, TriageItem, TriageState } from "@/lib/domain/regressions/trends";
import { caseTitle } from "@/lib/domain/runs/case-label";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { isPresent } from "@/lib/util/collections";
import { formatChange, plural } from "@/lib/util/display";
import { idFor } from "@/lib/util/ids";
import { listInWords } from "@/lib/util/text";
import { caseOf } from "./history-run";
import { firstBadBuildOf, runRef } from "./metric-regressions";
import { recoveryOf, sizeOf } from "./regressions";

export function regressedCase(
  { firstBad, episodes, runsSince }: Regression & { runsSince: number },
  state: TriageState,
  repositoryUrl: string | null,
): RegressedCase {
  const worst = episodes.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const recoveredIn = recoveryOf(episodes);
  return {
    case: caseOf(firstBad),
    ...firstBadBuildOf({ firstBad, lastGood: worst[0]?.lastGood ?? null }, repositoryUrl),
    state,
    size: Math.max(...episodes.map(sizeOf)),
    recoveredIn: recoveredIn ? runRef(recoveredIn) : null,
    runsSince,
    metrics: worst.map(({ metric, judgement, recoveredIn: back }) => ({
      metric,
      change: judgement.change ?? 0,
      limit: judgement.limit ?? 0,
      recovered: back !== null,
    })),
  };
}

/** Throughput says the most to a reader, so it leads wherever it moved. */
export function leadingMetric({ metrics, state }: RegressedCase): RegressedCase["metrics"][number] | undefined {
  const standing = state === "recovered" ? metrics : metrics.filter(({ recovered }) => !recovered);
  return standing.find(({ metric }) => metric === "output_throughput") ?? standing[0];
}

function summaryOf(worst: RegressedCase | undefined, { caseCount, hardware }: ItemExtent): string {
  const lead = worst && leadingMetric(worst);
  const largest = worst?.metrics.slice(0, 1).filter(({ metric }) => !metric.endsWith("_throughput")) ?? [];
  const moves = uniq([lead, ...largest].filter(isPresent)).map(
    ({ metric, change }) => `${metricInfo(metric).label} ${formatChange(change)}`,
  );
  const among = caseCount > 1 ? `, the worst of ${plural(caseCount, "case")}` : "";
  return `${listInWords(moves)}${among}${hardware.length > 0 ? ` on ${listInWords(hardware)}` : ""}`;
}

function subjectOf(worst: RegressedCase | undefined, { models, modelCount }: ItemExtent): string {
  if (modelCount === 0) return worst ? caseTitle(worst.case) : "";
  return listInWords(modelCount > models.length ? [...models, `${modelCount - models.length} more`] : models);
}

export function itemId({ state, onset }: Pick<ItemHead, "state" | "onset">): string {
  return idFor(`${state} ${onset}`);
}

/**
 * One cause moves many cases and metrics, so a build's regressions are one item. Cases that have recovered or been
 * accepted leave the open item for one of their own, so that an item's state is true of all that is in it.
 */
export function triageItem(
  head: ItemHead & ItemExtent,
  cases: RegressedCase[],
  accepted: Map<string, Acceptance>,
): TriageItem {
  const worst = cases[0]?.firstBad;
  return {
    id: itemId(head),
    build: worst?.build ?? null,
    startedAt: head.startedAt,
    state: head.state,
    size: head.size,
    summary: summaryOf(cases[0], head),
    subject: subjectOf(cases[0], head),
    caseCount: head.caseCount,
    acceptance: head.state === "accepted" ? (accepted.get(worst?.runId ?? "") ?? null) : null,
    cases,
  };
}
