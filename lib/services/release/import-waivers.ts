import { uniqBy } from "es-toolkit";
import { capabilityOf } from "@/lib/analysis/release/scope";
import { NO_RESULT } from "@/lib/analysis/release/waiver-defaults";
import type { User } from "@/lib/domain/access/tokens";
import { USUAL_WAIVER_DAYS } from "@/lib/domain/release/constants";
import type { ListEntry } from "@/lib/domain/release/plans";
import { hasExpired, type Waiver, type WaiverImport, type WaiverImportQuery } from "@/lib/domain/release/waivers";
import { webLink } from "@/lib/domain/runs/fields";
import { normaliseHardware } from "@/lib/domain/runs/names";
import { audited } from "@/lib/store/access/audit";
import { type Db, lock } from "@/lib/store/db";
import {
  importedAmong,
  insertWaivers,
  revokeWaivers,
  type StoredWaiver,
  storedWaivers,
} from "@/lib/store/release/waivers";
import { isPresent } from "@/lib/util/collections";
import { DAY_MS, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { readListOrRefuse } from "./read-list";

import { waiverBy } from "./waivers";

function waiverOfEntry({ test, platform, marker, reason }: ListEntry, query: WaiverImportQuery, user: User): Waiver {
  const link = /https?:\/\/[^\s,;)]+/.exec(reason ?? "")?.[0];
  const bug = webLink.safeParse(link).data ?? null;
  const words = (link && bug ? reason?.replace(link, "") : reason)?.replace(/^[\s,;:]+|[\s,;:]+$/g, "");
  return waiverBy(user, {
    caseId: null,
    test,
    hardware: platform && capabilityOf(platform) === null ? normaliseHardware(platform) : null,
    platform,
    covers: NO_RESULT,
    bug,
    reason: words || `Marked ${marker} in an imported list`,
    owner: query.owner,
    expiresAt: query.expiresAt ?? new Date(Date.now() + USUAL_WAIVER_DAYS * DAY_MS).toISOString(),
  });
}

const waives = ({ marker }: ListEntry): boolean => marker !== null && marker !== "TIMEOUT";
const scopeKey = ({ test, platform, hardware }: StoredWaiver): string => JSON.stringify([test, platform ?? hardware]);

const named = (waivers: StoredWaiver[]): string =>
  listInWords(
    waivers.map(({ test }) => test ?? ""),
    10,
  );
const counted = (waivers: StoredWaiver[]): string =>
  [plural(waivers.length, "waiver"), named(waivers)].filter(Boolean).join(": ");

interface Applied {
  fresh: Waiver[];
  lapsed: number;
  /** Of the fresh ones, those that take the place of one that had expired. */
  renewed: Waiver[];
  /** Imported earlier, and not in this list. */
  left: StoredWaiver[];
}

/** A line that is waived already is left as it is, so importing every night extends no expiry. */
async function apply(tx: Db, listed: Waiver[], { expiresAt, replace }: WaiverImportQuery): Promise<Applied> {
  await lock(tx, ["waiver import"]);
  // A test that is waived for a regression is not waived as a list would waive it.
  const standing = (await storedWaivers(tx)).filter(({ covers }) =>
    NO_RESULT.every((kind) => covers?.includes(kind) ?? true),
  );
  const current = standing.filter((waiver) => !hasExpired(waiver, Date.now()));
  const keysOf = (waivers: StoredWaiver[]): Set<string> => new Set(waivers.map(scopeKey));
  const [inForce, inList] = [keysOf(current), keysOf(listed)];
  // Renewing an expired waiver takes someone's choice of a new date.
  const taken = expiresAt ? inForce : keysOf(standing);
  const fresh = listed.filter((waiver) => !taken.has(scopeKey(waiver)));
  const left = await importedAmong(
    (replace ? standing : current).filter((waiver) => !inList.has(scopeKey(waiver))),
    tx,
  );
  await insertWaivers(tx, fresh);
  if (replace)
    await revokeWaivers(
      tx,
      left.map(({ id }) => id),
    );
  const lapsed = listed.filter((waiver) => taken.has(scopeKey(waiver)) && !inForce.has(scopeKey(waiver))).length;
  const known = keysOf(standing);
  return { fresh, lapsed, left, renewed: fresh.filter((waiver) => known.has(scopeKey(waiver))) };
}

export async function importWaivers(text: string, query: WaiverImportQuery, user: User): Promise<WaiverImport> {
  const entries = readListOrRefuse(text);
  const listed = uniqBy(
    entries.filter(waives).map((entry) => waiverOfEntry(entry, query, user)),
    scopeKey,
  );
  const { fresh, lapsed, left, renewed } = await audited(
    (tx) => apply(tx, listed, query),
    ({ fresh, left }) => ({
      by: user.name,
      action: "waiver.imported",
      subject: "waivers",
      detail: counted(fresh) + (query.replace && left.length > 0 ? `. Withdrew ${counted(left)}` : ""),
    }),
  );
  const unmarked = entries.filter((entry) => !waives(entry)).length;
  const unlinked = fresh.filter(({ bug }) => !bug).length;
  const withdrawn = query.replace ? left.length : 0;
  const warnings = [
    unmarked > 0
      ? `${plural(unmarked, "line has", "lines have")} no SKIP, XFAIL or UNSTABLE marker, and waived nothing.`
      : null,
    unlinked > 0 ? `${plural(unlinked, "waiver has", "waivers have")} no bug link.` : null,
    renewed.length > 0
      ? `${plural(renewed.length, "waiver had expired, and was", "waivers had expired, and were")} renewed: ${named(renewed)}.`
      : null,
    lapsed > 0 ? `${plural(lapsed, "waiver has", "waivers have")} expired. Give expiresAt to renew.` : null,
    left.length > withdrawn
      ? `${plural(left.length, "waiver from an earlier import is", "waivers from earlier imports are")} not in this list, and still in force. Import with replace to withdraw such waivers.`
      : null,
  ].filter(isPresent);
  return { imported: fresh.length, alreadyWaived: listed.length - fresh.length - lapsed, withdrawn, warnings };
}
