import { covers, targetOf } from "@/lib/analysis/release/scope";
import type { User } from "@/lib/domain/access/tokens";
import { pageOf } from "@/lib/domain/api/paging";
import type { PageQuery } from "@/lib/domain/api/queries";
import { describeProblems } from "@/lib/domain/release/comparison-terms";
import { PROBLEMS, WAIVER_STATES, type WaiverState } from "@/lib/domain/release/constants";
import { hasExpired, type NewWaiver, type Waiver, type WaiverList, type WaiverRow } from "@/lib/domain/release/waivers";
import { countsFor } from "@/lib/domain/runs/counting";
import { audited } from "@/lib/store/access/audit";
import { latestRunsIn } from "@/lib/store/release/runs";
import { insertWaivers, revokeWaivers } from "@/lib/store/release/waivers";
import { readSettings } from "@/lib/store/settings/settings";
import { countBy, isPresent } from "@/lib/util/collections";
import { formatDate } from "@/lib/util/display";
import { newId } from "@/lib/util/ids";
import { orNotFound } from "@/lib/util/problem";
import { compareText } from "@/lib/util/text";
import { checkedScope, describeScope, withLabels } from "./scopes";
import { defaultCovers, standingWaivers } from "./waiver-covers";

async function waiverRows(): Promise<WaiverRow[]> {
  const waivers = await withLabels(await standingWaivers());
  const [now, { hardware }] = [Date.now(), await readSettings()];
  const current = waivers.filter((waiver) => !hasExpired(waiver, now));
  const named = (key: "caseId" | "test"): string[] => current.map((waiver) => waiver[key]).filter(isPresent);
  const latest = (await latestRunsIn({ caseIds: named("caseId"), tests: named("test") })).map((run) => ({
    run,
    target: targetOf(run),
  }));
  return waivers.map((waiver) => {
    if (hasExpired(waiver, now)) return { ...waiver, state: "expired", passingRunId: null };
    const runs = latest.filter(({ target }) => covers(waiver, target, hardware)).map(({ run }) => run);
    const allPass = runs.every((run) => countsFor("baseline", run) && !run.regressed);
    // A pass from before the waiver says nothing: the test may have stopped running since.
    const since = allPass ? runs.find(({ receivedAt }) => receivedAt > waiver.createdAt) : undefined;
    return { ...waiver, state: since ? "passing" : "active", passingRunId: since?.id ?? null };
  });
}

/** Those that need attention first, then those nearest their expiry. */
export async function listWaivers(query: PageQuery & { state?: WaiverState }): Promise<WaiverList> {
  const rows = (await waiverRows()).sort(
    (a, b) =>
      WAIVER_STATES.indexOf(a.state) - WAIVER_STATES.indexOf(b.state) ||
      compareText(a.expiresAt, b.expiresAt) ||
      compareText(a.label, b.label),
  );
  const wanted = rows.filter(({ state }) => !query.state || state === query.state);
  return { ...pageOf(wanted, query), counts: countBy(rows, WAIVER_STATES, ({ state }) => state) };
}

export function waiverBy(
  user: User,
  given: Omit<Waiver, "id" | "owner" | "createdBy" | "createdAt"> & { owner?: string },
): Waiver {
  return {
    id: newId(),
    ...given,
    owner: given.owner ?? user.name,
    expiresAt: new Date(given.expiresAt).toISOString(),
    createdBy: user.name,
    createdAt: new Date().toISOString(),
  };
}

export async function createWaiver(given: NewWaiver, user: User): Promise<Waiver> {
  const scope = await checkedScope(given);
  const kinds = given.covers ?? (await defaultCovers(scope, new Date().toISOString()));
  const waiver = waiverBy(user, {
    ...given,
    ...scope,
    platform: null,
    covers: PROBLEMS.filter((kind) => kinds.includes(kind)),
  });
  await audited((tx) => insertWaivers(tx, [waiver]), {
    by: user.name,
    action: "waiver.created",
    subject: waiver.id,
    detail: `${await describeScope(waiver)}, for ${describeProblems(waiver.covers)}, until ${formatDate(waiver.expiresAt)}, owned by ${waiver.owner}: ${waiver.reason} (${waiver.bug})`,
  });
  return waiver;
}

export async function withdrawWaiver(id: string, user: User): Promise<void> {
  const waiver = orNotFound(
    (await standingWaivers()).find((each) => each.id === id),
    `waiver ${id}`,
  );
  const detail = await describeScope(waiver);
  await audited((tx) => revokeWaivers(tx, [id]), { by: user.name, action: "waiver.withdrawn", subject: id, detail });
}
