import { groupId, groupWithId, regressedCase, triageItem } from "@/lib/analysis/regressions/triage";
import type { User } from "@/lib/domain/access/tokens";
import { pageOf } from "@/lib/domain/api/paging";
import type { RegressionGroup } from "@/lib/domain/regressions/regression";
import {
  TRIAGE_STATES,
  type Triage,
  type TriageFilter,
  type TriageItem,
  type TriageQuery,
  type TriageState,
} from "@/lib/domain/regressions/trends";
import { withNarrowedRanges } from "@/lib/services/bisect/bisection";
import { withExplanations } from "@/lib/services/explanation/explanation";
import { audited } from "@/lib/store/access/audit";
import { acceptancesOf, insertAcceptance, withdrawAcceptances } from "@/lib/store/regressions/acceptances";
import { groupsWithCases, movedBuilds, regressionGroups } from "@/lib/store/regressions/triage";
import { readSettings } from "@/lib/store/settings/settings";
import { countBy } from "@/lib/util/collections";
import { orNotFound, Problem } from "@/lib/util/problem";

async function withCases(
  wanted: RegressionGroup[],
  all: RegressionGroup[],
  filter: TriageFilter & { cases?: number },
): Promise<TriageItem[]> {
  if (wanted.length === 0) return [];
  const [groups, { general }] = await Promise.all([groupsWithCases(wanted, filter, filter.cases), readSettings()]);
  const accepted = await acceptancesOf(
    groups.flatMap(({ acceptedAs, regressions }) =>
      acceptedAs.length > 0 ? [...acceptedAs, ...regressions.flatMap((each) => each.acceptedAs)] : [],
    ),
  );
  const items = groups.map((group) =>
    triageItem(
      { ...group, id: groupId(group, all) },
      group.regressions.map((each) => regressedCase(each, general.repositoryUrl, accepted)),
      accepted,
    ),
  );
  return withExplanations(await withNarrowedRanges(items));
}

async function findGroup(id: string, all: RegressionGroup[], filter: TriageFilter) {
  return groupWithId(id, all) ?? groupWithId(id, all, await movedBuilds(filter));
}

export async function triage(query: TriageQuery): Promise<Triage> {
  const all = await regressionGroups(query);
  const inRange = all.filter(
    ({ startedAt, confirmed }) =>
      confirmed === (query.confirmed ?? confirmed) &&
      !(Date.parse(startedAt) < Date.parse(query.from ?? "") || Date.parse(startedAt) > Date.parse(query.to ?? "")),
  );
  const linked = query.id ? await findGroup(query.id, all, query) : undefined;
  const { items, nextCursor } = pageOf(
    inRange.filter((group) => group.state === (query.state ?? group.state) && (!query.id || group === linked)),
    query,
  );
  return {
    items: await withCases(items, all, query),
    nextCursor,
    counts: countBy(inRange, TRIAGE_STATES, ({ state }) => state),
  };
}

async function regressionIn(state: TriageState, id: string, filter: TriageFilter) {
  const all = await regressionGroups(filter);
  const group = orNotFound(await findGroup(id, all, filter), `${state} regression ${id}`);
  if (group.state !== state) throw new Problem(409, `This regression is ${group.state}, not ${state}.`);
  const { build, summary } = orNotFound(
    (await withCases([group], all, { ...filter, cases: 1 }))[0],
    `${state} regression ${id}`,
  );
  const [{ regressions = [] } = {}] = await groupsWithCases([group], filter);
  const runIds = regressions.map(({ firstBad }) => firstBad.id);
  return { group, subject: build ?? id, summary, runIds, keys: regressions.map(({ acceptedAs }) => acceptedAs) };
}

/** Accepts the cases that the regression has now, under the same filter that the reviewer saw it through. */
export async function acceptRegression(
  id: string,
  filter: TriageFilter,
  { reason, bug }: { reason: string; bug?: string | null },
  user: User,
): Promise<TriageItem> {
  const { group, subject, summary, runIds, keys } = await regressionIn("open", id, filter);
  const levels = keys.flatMap((own) => own.slice(0, 1));
  await audited((tx) => insertAcceptance(tx, levels, { by: user.name, reason, bug: bug ?? null }), {
    by: user.name,
    action: "regression.accepted",
    subject,
    detail: `${summary}: ${reason}${bug ? ` (${bug})` : ""}`,
  });
  const all = await regressionGroups(filter);
  const ofBuild = all.filter(({ firstBadBuild }) => firstBadBuild === group.firstBadBuild);
  const now = await withCases(ofBuild, all, filter);
  return orNotFound(
    now.find(({ cases }) => cases.some(({ firstBad }) => runIds.includes(firstBad.runId))),
    `regression ${id}`,
  );
}

export async function reopenRegression(id: string, filter: TriageFilter, user: User): Promise<void> {
  const { subject, summary, keys } = await regressionIn("accepted", id, filter);
  await audited((tx) => withdrawAcceptances(tx, keys.flat()), {
    by: user.name,
    action: "regression.reopened",
    subject,
    detail: summary,
  });
}
