import { itemId, regressedCase, triageItem } from "@/lib/analysis/regressions/items";
import type { User } from "@/lib/domain/access/tokens";
import { pageOf } from "@/lib/domain/api/paging";
import type { ItemHead } from "@/lib/domain/regressions/regression";
import {
  TRIAGE_STATES,
  type Triage,
  type TriageFilter,
  type TriageItem,
  type TriageQuery,
} from "@/lib/domain/regressions/trends";
import { audited } from "@/lib/store/access/audit";
import { acceptancesOf, insertAcceptance, withdrawAcceptances } from "@/lib/store/regressions/acceptances";
import { itemHeads, itemsWithCases } from "@/lib/store/regressions/triage";
import { readSettings } from "@/lib/store/settings/settings";
import { countBy } from "@/lib/util/collections";
import { orNotFound, Problem } from "@/lib/util/problem";

async function currentHeads(filter: TriageFilter): Promise<ItemHead[]> {
  return itemHeads(filter);
}

async function itemsOf(heads: ItemHead[], filter: TriageFilter, mostCases?: number): Promise<TriageItem[]> {
  if (heads.length === 0) return [];
  const [items, { general }] = await Promise.all([itemsWithCases(heads, filter, mostCases), readSettings()]);
  const accepted = await acceptancesOf(
    items.filter(({ state }) => state === "accepted").flatMap(({ regressions }) => regressions[0]?.firstBad.id ?? []),
  );
  return items.map(({ regressions, ...head }) =>
    triageItem(
      head,
      regressions.map((each) => regressedCase(each, head.state, general.repositoryUrl)),
      accepted,
    ),
  );
}

export async function triage(query: TriageQuery): Promise<Triage> {
  const inRange = ({ startedAt }: ItemHead): boolean =>
    !(Date.parse(startedAt) < Date.parse(query.from ?? "") || Date.parse(startedAt) > Date.parse(query.to ?? ""));
  const heads = (await currentHeads(query)).filter(inRange);
  const { items, nextCursor } = pageOf(
    heads.filter((head) => head.state === (query.state ?? head.state) && (!query.id || itemId(head) === query.id)),
    query,
  );
  return {
    items: await itemsOf(items, query, query.cases),
    nextCursor,
    counts: countBy(heads, TRIAGE_STATES, ({ state }) => state),
  };
}

async function itemIn(
  state: TriageItem["state"],
  id: string,
  filter: TriageFilter,
): Promise<{ item: TriageItem; onset: string; runIds: string[] }> {
  const head = orNotFound(
    (await currentHeads(filter)).find((each) => itemId(each) === id),
    `${state} regression ${id}`,
  );
  if (head.state !== state) throw new Problem(409, `This regression is ${head.state}, not ${state}.`);
  const item = orNotFound((await itemsOf([head], filter))[0], `${state} regression ${id}`);
  return { item, onset: head.onset, runIds: item.cases.map(({ firstBad }) => firstBad.runId) };
}

/** Accepts the cases that the item has now, under the same filter that the reviewer saw it through. */
export async function acceptRegression(
  id: string,
  filter: TriageFilter,
  { reason, bug }: { reason: string; bug?: string | null },
  user: User,
): Promise<TriageItem> {
  const { item, onset, runIds } = await itemIn("open", id, filter);
  const entry = {
    by: user.name,
    action: "regression.accepted",
    subject: item.build ?? id,
    detail: `${item.summary}: ${reason}${bug ? ` (${bug})` : ""}`,
  };
  await audited((tx) => insertAcceptance(tx, runIds, { by: user.name, reason, bug: bug ?? null }), entry);
  const heads = (await currentHeads(filter)).filter((head) => head.onset === onset);
  return orNotFound(
    (await itemsOf(heads, filter)).find((each) => each.cases.some(({ firstBad }) => runIds.includes(firstBad.runId))),
    `regression ${id}`,
  );
}

export async function reopenRegression(id: string, filter: TriageFilter, user: User): Promise<void> {
  const { item, runIds } = await itemIn("accepted", id, filter);
  await audited((tx) => withdrawAcceptances(tx, runIds), {
    by: user.name,
    action: "regression.reopened",
    subject: item.build ?? id,
    detail: item.summary,
  });
}
