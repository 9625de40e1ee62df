import { uniq } from "es-toolkit";
import type { GroupExtent, ListedRegression, RegressionGroup } from "@/lib/domain/regressions/regression";
import {
  type Acceptance,
  type RegressedCase,
  TRIAGE_STATES,
  type TriageItem,
  type TriageState,
} from "@/lib/domain/regressions/trends";
import { caseTitle } from "@/lib/domain/runs/case-label";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Noted } from "@/lib/domain/triage/notes";
import { isPresent } from "@/lib/util/collections";
import { formatChange, plural } from "@/lib/util/display";
import { idFor } from "@/lib/util/ids";
import { listInWords } from "@/lib/util/text";
import { caseOf } from "./history-run";
import { firstBadBuildOf } from "./metric-regressions";
import { confirmationOf, rankOf, recoveryOf } from "./regressions";

const acceptanceIn = (accepted: Map<string, Acceptance>, acceptedAs: string[]): Acceptance | null =>
  acceptedAs.map((key) => accepted.get(key)).find(isPresent) ?? null;

/** `accepted` is by what each acceptance lists. */
export function regressedCase(
  regression: ListedRegression,
  repositoryUrl: string | null = null,
  accepted = new Map<string, Acceptance>(),
): RegressedCase {
  const { firstBad, metrics, state, runsSince, acceptedAs } = regression;
  const { lastGood = null, drop } = metrics[0] ?? {};
  const [recoveredIn, confirmedIn] = [recoveryOf(metrics), confirmationOf(metrics)];
  return {
    case: caseOf(firstBad),
    ...firstBadBuildOf({ firstBad, lastGood, recoveredIn, confirmedIn, drop }, repositoryUrl),
    state,
    size: rankOf(regression).size,
    runsSince,
    acceptance: acceptanceIn(accepted, acceptedAs),
    metrics: metrics.map(({ metric, change, limit, recoveredIn, confirmedIn }) => ({
      metric,
      change,
      limit,
      recovered: recoveredIn !== null,
      confirmed: confirmedIn !== null,
    })),
  };
}

/** Throughput says the most to a reader, so it leads wherever it is still worse. */
export function leadingMetric({ metrics, state }: RegressedCase): RegressedCase["metrics"][number] | undefined {
  const standing = state === "recovered" ? metrics : metrics.filter(({ recovered }) => !recovered);
  const sure = standing.filter(({ confirmed }) => confirmed === standing[0]?.confirmed);
  return sure.find(({ metric }) => metric === "output_throughput") ?? sure[0];
}

function summaryOf(worst: RegressedCase | undefined, { caseCount, hardware }: GroupExtent): string {
  const lead = worst && leadingMetric(worst);
  const largest = worst?.metrics.slice(0, 1).filter(({ metric }) => !metric.endsWith("_throughput")) ?? [];
  const moves = uniq([lead, ...largest].filter(isPresent)).map(
    ({ metric, change }) => `${metricInfo(metric).label} ${formatChange(change)}`,
  );
  const among = caseCount > 1 ? `, the worst of ${plural(caseCount, "case")}` : "";
  const where = hardware.length > 0 ? ` on ${listInWords(hardware)}` : "";
  const settings = worst?.changedSettings.map(({ key }) => key) ?? [];
  const named = settings.length > 2 ? plural(settings.length, "serving setting") : listInWords(settings);
  return `${listInWords(moves)}${worst?.drift ? " in a slow drift" : ""}${among}${where}${settings.length > 0 ? `, when ${named} changed` : ""}`;
}

function subjectOf(worst: RegressedCase | undefined, { models, modelCount }: GroupExtent): string {
  if (modelCount === 0) return worst ? caseTitle(worst.case) : "";
  return listInWords(modelCount > models.length ? [...models, `${modelCount - models.length} more`] : models);
}

const idIn = (state: TriageState, { firstBadBuild }: { firstBadBuild: string }): string =>
  idFor(`${state} ${firstBadBuild}`);

/**
 * A regression keeps the id that it had when it was open. Where a build's cases are in several states, that id goes to
 * the first of them in `groups`, which are in the order of their states.
 */
export function groupId(group: RegressionGroup, groups: RegressionGroup[]): string {
  const first = groups.find(({ firstBadBuild }) => firstBadBuild === group.firstBadBuild);
  return idIn(first?.state === group.state ? "open" : group.state, group);
}

/**
 * Any id that a build's regressions ever had finds them, in whichever state they are now. `moved` has the builds whose
 * regressions were later found to begin earlier.
 */
export function groupWithId(
  id: string,
  groups: RegressionGroup[],
  moved: { firstBadBuild: string; to: string }[] = [],
): RegressionGroup | undefined {
  const isNamed = (named: { firstBadBuild: string }): boolean =>
    TRIAGE_STATES.some((state) => idIn(state, named) === id);
  const build = groups.find(isNamed)?.firstBadBuild ?? moved.find(isNamed)?.to;
  const ofBuild = groups.filter(({ firstBadBuild }) => firstBadBuild === build);
  return ofBuild.find((group) => idIn(group.state, group) === id) ?? ofBuild[0];
}

export function triageItem(
  group: RegressionGroup & GroupExtent & { id: string; noted: Noted },
  cases: RegressedCase[],
  accepted: Map<string, Acceptance>,
): TriageItem {
  const { id, startedAt, state, confirmed, size, caseCount, acceptedAs } = group;
  return {
    id,
    build: cases[0]?.firstBad.build ?? null,
    startedAt,
    state,
    confirmed,
    size,
    summary: summaryOf(cases[0], group),
    subject: subjectOf(cases[0], group),
    caseCount,
    explanation: null,
    narrowed: null,
    ...group.noted,
    acceptance: acceptanceIn(accepted, acceptedAs),
    cases,
  };
}
