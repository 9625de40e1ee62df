import { omit, pick } from "es-toolkit";
import { usualColumns } from "@/lib/analysis/runs/usual-columns";
import type { List } from "@/lib/domain/api/queries";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import { dimensionsIn, valueIn } from "@/lib/domain/runs/dimensions";
import type { Facets, RunFilter, RunQuery } from "@/lib/domain/runs/filters";
import { type RunRow, type RunSummary, runRowSchema } from "@/lib/domain/runs/run";
import type { RunRows, RunRowsQuery } from "@/lib/domain/runs/table";
import type { Timeline } from "@/lib/domain/runs/timeline";
import { MOST_MATCHES_SOUGHT } from "@/lib/domain/search/most-matches";
import { withinWordDays } from "@/lib/services/search/word-days";
import { facetValues, withoutMenus } from "@/lib/store/runs/facets";
import { countRuns, idsMatching, listRunSummaries, listRunsAsJson } from "@/lib/store/runs/list";
import { runsWithIds, timelineOf } from "@/lib/store/runs/read";
import type { StoredRun } from "@/lib/store/runs/rows";
import { orNotFound } from "@/lib/util/problem";
import { compareNaturally } from "@/lib/util/text";

const ROW_KEYS = Object.keys(runRowSchema.shape) as (keyof RunRow)[];
const LISTED_METRICS = /^(?:output_throughput(?:_per_gpu)?|(?:ttft|tpot|e2e)\.(?:p50|mean))$/;

export function toRow(run: RunSummary): RunRow {
  return {
    ...pick(run, ROW_KEYS),
    metrics: Object.fromEntries(Object.entries(run.metrics).filter(([key]) => LISTED_METRICS.test(key))),
  };
}

export async function getRun(id: string): Promise<StoredRun> {
  return orNotFound((await runsWithIds([id]))[0], `run ${id}`);
}

/** Each item is a run's JSON. */
export async function listRuns(query: RunQuery, urlOf: (id: string) => string): Promise<List<string>> {
  return listRunsAsJson(await withinWordDays(query), urlOf);
}

/** The latest runs have a say in the usual columns, so that these stay put when the list is sorted or its page turned. */
export async function listRunRows(query: RunRowsQuery): Promise<RunRows> {
  const narrowed = await withinWordDays(query);
  const [{ items, nextCursor }, counted] = await Promise.all([
    listRunSummaries(narrowed),
    countRuns(narrowed, query.countUpTo),
  ]);
  // A summary has only what every list needs.
  const whole = query.columns || query.usual ? await runsWithIds(items.map(({ id }) => id)) : [];
  const hasLatest = !query.cursor && (!nextCursor || (query.sort === "startedAt" && query.order === "desc"));
  const latest = query.usual && !hasLatest ? await runsWithIds(await idsMatching(narrowed, query.limit)) : [];
  const usual = query.usual ? usualColumns([...whole, ...latest]) : undefined;
  const columns = dimensionsIn([query.columns, usual?.differing, usual?.figures].flat().join());
  const byId = new Map(whole.map((run) => [run.id, run]));
  return {
    items: items.map((run) => ({
      ...toRow(run),
      values: Object.fromEntries(columns.map((each) => [each.key, valueIn(byId.get(run.id) ?? {}, each)])),
    })),
    nextCursor,
    total: Math.min(counted, query.countUpTo),
    more: counted > query.countUpTo,
    usual,
  };
}

export async function getTimeline(id: string): Promise<{ timeline: Timeline | null }> {
  return orNotFound(await timelineOf(id), `run ${id}`);
}

/** Undefined for words that too many runs have. Menus are then not narrowed by them, so that none lacks a value. */
async function idsWithWords(filter: RunFilter): Promise<string[] | undefined> {
  if (!filter.q) return undefined;
  const ids = await idsMatching(await withinWordDays(withoutMenus(filter)), MOST_MATCHES_SOUGHT + 1);
  return ids.length > MOST_MATCHES_SOUGHT ? undefined : ids;
}

export async function listFacets(filter: RunFilter & { scored?: boolean }): Promise<Facets> {
  const facets = await facetValues({ ...omit(filter, ["q"]), ids: await idsWithWords(filter) });
  for (const name of ["model", "kind", "concurrency", "precision", "framework", "lengths"] as const)
    facets[name].sort(compareNaturally);
  return { ...facets, hardware: facets.hardware.sort(compareHardware) };
}
