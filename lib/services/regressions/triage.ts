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
import { readNotes } from "@/lib/services/triage/noted";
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
  const notesOf = await readNotes(wanted, filter);
  const items = groups.map((group) =>
    triageItem(
      { ...group, id: groupId(group, all), noted: notesOf(group) },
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

/** A regression that a reviewer is about to act on. It must be in `state`, unless that is null. */
export async function regressionIn(state: TriageState | null, id: string, filter: TriageFilter) {
  const [all, name] = [await regressionGroups(filter), `${state ?? ""} regression ${id}`.trim()];
  const group = orNotFound(await findGroup(id, all, filter), name);
  if (state && group.state !== state) throw new Problem(409, `This regression is ${group.state}, not ${state}.`);
  const item = orNotFound((await withCases([group], all, { ...filter, cases: 1 }))[0], name);
  const [{ regressions = [] } = {}] = await groupsWithCases([group], filter);
  const [runIds, keys] = [
    regressions.map(({ firstBad }) => firstBad.id),
    regressions.map(({ acceptedAs }) => acceptedAs),
  ];
  return { group, item, subject: item.build ?? id, summary: item.summary, runIds, keys };
}

/** The same cases, in whichever state a reviewer's act has left them. */
export async function regressionNow(
  { group, runIds }: { group: RegressionGroup; runIds: string[] },
  filter: TriageFilter,
): Promise<TriageItem> {
  const all = await regressionGroups(filter);
  const ofBuild = all.filter(({ firstBadBuild }) => firstBadBuild === group.firstBadBuild);
  const now = await withCases(ofBuild, all, filter);
  return orNotFound(
    now.find(({ cases }) => cases.some(({ firstBad }) => runIds.includes(firstBad.runId))),
    `regression of ${group.firstBadBuild}`,
  );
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
  return regressionNow({ group, runIds }, filter);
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
