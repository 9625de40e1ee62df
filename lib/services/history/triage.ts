import { triageItems } from "@/lib/analysis/triage/items";
import { silentCases } from "@/lib/analysis/triage/silence";
import type { User } from "@/lib/domain/access";
import { countBy } from "@/lib/domain/collections";
import { pageOf } from "@/lib/domain/paging";
import { orNotFound, Problem } from "@/lib/domain/problem";
import type { CaseFilter, List, PageQuery } from "@/lib/domain/queries";
import { type SilentCase, TRIAGE_STATES, type Triage, type TriageItem, type TriageQuery } from "@/lib/domain/trends";
import { acceptancesByRun, insertAcceptance, withdrawAcceptances } from "@/lib/store/acceptances";
import { audited } from "@/lib/store/audit";
import { caseActivity } from "@/lib/store/cases";
import { lastStartOf } from "@/lib/store/runs/charts";
import { runsAroundRegressions } from "@/lib/store/runs/history";
import { readSettings } from "@/lib/store/settings";
import { judgeStaleRuns } from "./rejudge";

export async function allTriageItems(filter: CaseFilter): Promise<TriageItem[]> {
  await judgeStaleRuns();
  return triageItems(
    await runsAroundRegressions(filter),
    await acceptancesByRun(),
    (await readSettings()).general.repositoryUrl,
  );
}

export async function triage(query: TriageQuery): Promise<Triage> {
  const inRange = ({ startedAt }: TriageItem): boolean =>
    !(Date.parse(startedAt) < Date.parse(query.from ?? "") || Date.parse(startedAt) > Date.parse(query.to ?? ""));
  const items = (await allTriageItems(query)).filter(inRange);
  return {
    ...pageOf(
      items.filter(({ state }) => state === (query.state ?? state)),
      query,
    ),
    counts: countBy(items, TRIAGE_STATES, ({ state }) => state),
  };
}

async function itemIn(
  state: TriageItem["state"],
  id: string,
  filter: CaseFilter,
): Promise<{ item: TriageItem; runIds: string[] }> {
  const item = orNotFound(
    (await allTriageItems(filter)).find((each) => each.id === id),
    `${state} regression ${id}`,
  );
  if (item.state !== state) throw new Problem(409, `This regression is ${item.state}, not ${state}.`);
  return { item, runIds: item.cases.map(({ firstBad }) => firstBad.runId) };
}

/** Accepts the cases that the item has now, under the same filter that the reviewer saw it through. */
export async function acceptRegression(
  id: string,
  filter: CaseFilter,
  { reason, bug }: { reason: string; bug?: string | null },
  user: User,
): Promise<TriageItem> {
  const { item, runIds } = await itemIn("open", id, filter);
  const entry = {
    by: user.name,
    action: "regression.accepted",
    subject: item.build ?? id,
    detail: `${item.summary}: ${reason}${bug ? ` (${bug})` : ""}`,
  };
  await audited((tx) => insertAcceptance(tx, runIds, { by: user.name, reason, bug: bug ?? null }), entry);
  return orNotFound(
    (await allTriageItems(filter)).find((each) => each.cases.some(({ firstBad }) => runIds.includes(firstBad.runId))),
    `regression ${id}`,
  );
}

export async function reopenRegression(id: string, filter: CaseFilter, user: User): Promise<void> {
  const { item, runIds } = await itemIn("accepted", id, filter);
  await audited((tx) => withdrawAcceptances(tx, runIds), {
    by: user.name,
    action: "regression.reopened",
    subject: item.build ?? id,
    detail: item.summary,
  });
}

export async function listSilentCases(query: CaseFilter & PageQuery): Promise<List<SilentCase> & { total: number }> {
  const now = Math.min(Date.now(), Date.parse((await lastStartOf({})) ?? ""));
  const silent = silentCases(await caseActivity(query, 12), now);
  return { ...pageOf(silent, query), total: silent.length };
}
