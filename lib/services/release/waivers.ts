import { capabilityOf, covers, targetOf } from "@/lib/analysis/release/scope";
import type { User } from "@/lib/domain/access";
import { countBy, isPresent, uniqueBy } from "@/lib/domain/collections";
import { DAY_MS, formatDate, plural } from "@/lib/domain/display";
import { webLink } from "@/lib/domain/fields";
import { newId } from "@/lib/domain/ids";
import { normaliseHardware } from "@/lib/domain/names";
import { pageOf } from "@/lib/domain/paging";
import type { ListEntry } from "@/lib/domain/plans";
import { orNotFound } from "@/lib/domain/problem";
import type { PageQuery } from "@/lib/domain/queries";
import { isReference } from "@/lib/domain/soundness";
import { compareText, listInWords } from "@/lib/domain/text";
import {
  hasExpired,
  type NewWaiver,
  USUAL_WAIVER_DAYS,
  WAIVER_STATES,
  type Waiver,
  type WaiverImport,
  type WaiverImportQuery,
  type WaiverList,
  type WaiverRow,
  type WaiverState,
} from "@/lib/domain/waivers";
import { summariseChanges } from "@/lib/services/history/summarise";
import { audited } from "@/lib/store/audit";
import { lock } from "@/lib/store/db";
import { latestRunsIn } from "@/lib/store/release/runs";
import { insertWaivers, revokeWaiver, standingWaivers } from "@/lib/store/release/waivers";
import { readSettings } from "@/lib/store/settings";
import { withCurrentCaseIds } from "./merged-cases";
import { readListOrRefuse } from "./read-list";
import { checkedScope, describeScope, withLabels } from "./scopes";

async function waiverRows(): Promise<WaiverRow[]> {
  const waivers = await withLabels(await withCurrentCaseIds(await standingWaivers()));
  const [now, { hardware }] = [Date.now(), await readSettings()];
  const current = waivers.filter((waiver) => !hasExpired(waiver, now));
  const named = (key: "caseId" | "test"): string[] => current.map((waiver) => waiver[key]).filter(isPresent);
  await summariseChanges();
  const latest = (await latestRunsIn(named("caseId"), named("test"))).map((run) => ({ run, target: targetOf(run) }));
  return waivers.map((waiver) => {
    if (hasExpired(waiver, now)) return { ...waiver, state: "expired", passingRunId: null };
    const runs = latest.filter(({ target }) => covers(waiver, target, hardware)).map(({ run }) => run);
    const allPass = runs.every((run) => isReference(run) && !run.regressed);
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

function waiverBy(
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
  const waiver = waiverBy(user, { ...given, ...(await checkedScope(given)), platform: null });
  await audited((tx) => insertWaivers(tx, [waiver]), {
    by: user.name,
    action: "waiver.created",
    subject: waiver.id,
    detail: `${await describeScope(waiver)}, until ${formatDate(waiver.expiresAt)}, owned by ${waiver.owner}: ${waiver.reason} (${waiver.bug})`,
  });
  return waiver;
}

export async function withdrawWaiver(id: string, user: User): Promise<void> {
  const waiver = orNotFound(
    (await standingWaivers()).find((each) => each.id === id),
    `waiver ${id}`,
  );
  const detail = await describeScope(waiver);
  await audited((tx) => revokeWaiver(tx, id), { by: user.name, action: "waiver.withdrawn", subject: id, detail });
}

function waiverOfEntry({ test, platform, marker, reason }: ListEntry, query: WaiverImportQuery, user: User): Waiver {
  const link = /https?:\/\/[^\s,;)]+/.exec(reason ?? "")?.[0];
  const bug = webLink.safeParse(link).data ?? null;
  const words = (link && bug ? reason?.replace(link, "") : reason)?.replace(/^[\s,;:]+|[\s,;:]+$/g, "");
  return waiverBy(user, {
    caseId: null,
    test,
    hardware: platform && capabilityOf(platform) === null ? normaliseHardware(platform) : null,
    platform,
    bug,
    reason: words || `Marked ${marker} in an imported list`,
    owner: query.owner,
    expiresAt: query.expiresAt ?? new Date(Date.now() + USUAL_WAIVER_DAYS * DAY_MS).toISOString(),
  });
}

const waives = ({ marker }: ListEntry): boolean => marker !== null && marker !== "TIMEOUT";
const scopeKey = ({ test, platform, hardware }: Waiver): string => JSON.stringify([test, platform ?? hardware]);

/** A line that is waived already is left as it is, so importing every night extends no expiry. */
export async function importWaivers(text: string, query: WaiverImportQuery, user: User): Promise<WaiverImport> {
  const entries = readListOrRefuse(text);
  const listed = uniqueBy(
    entries.filter(waives).map((entry) => waiverOfEntry(entry, query, user)),
    scopeKey,
  );
  const { fresh, lapsed } = await audited(
    async (tx) => {
      await lock(tx, ["waiver import"]);
      const standing = await standingWaivers(tx);
      const keysOf = (waivers: Waiver[]): Set<string> => new Set(waivers.map(scopeKey));
      const inForce = keysOf(standing.filter((waiver) => !hasExpired(waiver, Date.now())));
      // Renewing an expired waiver takes someone's choice of a new date.
      const taken = query.expiresAt ? inForce : keysOf(standing);
      const fresh = listed.filter((waiver) => !taken.has(scopeKey(waiver)));
      await insertWaivers(tx, fresh);
      return {
        fresh,
        lapsed: listed.filter((waiver) => taken.has(scopeKey(waiver)) && !inForce.has(scopeKey(waiver))).length,
      };
    },
    ({ fresh }) => ({
      by: user.name,
      action: "waiver.imported",
      subject: "waivers",
      detail: `${plural(fresh.length, "waiver")}${
        fresh.length > 0
          ? `: ${listInWords(
              fresh.map(({ test }) => test ?? ""),
              10,
            )}`
          : ""
      }`,
    }),
  );
  const [unmarked, unlinked] = [
    entries.filter((entry) => !waives(entry)).length,
    fresh.filter(({ bug }) => !bug).length,
  ];
  const warnings = [
    unmarked > 0
      ? `${plural(unmarked, "line has", "lines have")} no SKIP, XFAIL or UNSTABLE marker, and waived nothing.`
      : null,
    unlinked > 0 ? `${plural(unlinked, "waiver has", "waivers have")} no bug link.` : null,
    lapsed > 0 ? `${plural(lapsed, "waiver has", "waivers have")} expired. Give expiresAt to renew.` : null,
  ].filter(isPresent);
  return { imported: fresh.length, alreadyWaived: listed.length - fresh.length - lapsed, warnings };
}
