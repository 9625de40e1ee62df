/** Live runs as pages and scripts read them. */
import { pick, pickBy } from "es-toolkit";
import { readPage } from "@/lib/domain/api/paging";
import type { List } from "@/lib/domain/api/queries";
import {
  type DetailedLiveRun,
  type LastGood,
  LIVE_STATES,
  type LiveQuery,
  type LiveRun,
} from "@/lib/domain/live/live-run";
import { lastGoodRun } from "@/lib/store/live/last-good";
import { type ListedRow, liveRows, shownLiveRow } from "@/lib/store/live/live-runs";
import { isPresent } from "@/lib/util/collections";
import { orNotFound } from "@/lib/util/problem";

export const livePath = (id: string): string => `/live/${id}`;

function described({ status, startedAt, updatedAt, ...row }: ListedRow, origin: string): LiveRun {
  return {
    ...status,
    ...row,
    url: origin + livePath(row.id),
    startedAt: startedAt.toISOString(),
    updatedAt: updatedAt.toISOString(),
    silentSeconds: Math.max(0, Math.round((Date.now() - updatedAt.getTime()) / 1000)),
  };
}

export async function listLiveRuns({ state, ...page }: LiveQuery, origin: string): Promise<List<LiveRun>> {
  const states = LIVE_STATES.filter((each) => !state || state.includes(each));
  const { items, nextCursor } = await readPage(page, (offset, limit) => liveRows(states, offset, limit));
  return { items: items.map((row) => described(row, origin)), nextCursor };
}

export async function getLiveRun(id: string, origin: string): Promise<DetailedLiveRun> {
  const { detail, ...row } = orNotFound(await shownLiveRow(id), `live run ${id}`);
  return { ...described(row, origin), ...(detail ?? { timeline: null, stalledAt: null, tails: [] }) };
}

/** A run that has not ended may not have said all that makes its case, so it goes by what is known. */
const ALIKE = [
  "model",
  "hardware",
  "test",
  "gpus",
  "framework",
  "precision",
  "topology",
  "variant",
  "isl",
  "osl",
  "concurrency",
  "requestRate",
] as const;

export async function lastGoodOf(id: string): Promise<LastGood> {
  const { status, startedAt } = orNotFound(await shownLiveRow(id), `live run ${id}`);
  const none = (note: string): LastGood => ({ run: null, timeline: null, note });
  if (!status.model && !status.test) return none("Give --model or --test, and its last good run is drawn behind it.");
  const where = Object.fromEntries(
    Object.entries(pickBy(pick(status, ALIKE), isPresent)).map(([key, value]) => [key, String(value)]),
  );
  const found = await lastGoodRun({ where }, startedAt);
  if (!found) return none("No earlier good run of this case has a timeline.");
  const { timeline, ...run } = found;
  return { run: { ...run, startedAt: run.startedAt.toISOString() }, timeline, note: null };
}
