import { pick } from "es-toolkit";
import type { User } from "@/lib/domain/access/tokens";
import type { List } from "@/lib/domain/api/queries";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import { dimensionsIn, valueIn } from "@/lib/domain/runs/dimensions";
import type { RunEdits } from "@/lib/domain/runs/fields";
import type { Facets, RunFilter, RunQuery } from "@/lib/domain/runs/filters";
import { type JudgedRun, type RunRow, type RunSummary, runRowSchema } from "@/lib/domain/runs/run";
import type { RunRows } from "@/lib/domain/runs/table";
import type { Timeline } from "@/lib/domain/runs/timeline";
import { maskValue } from "@/lib/domain/secrets";
import { changeRun, newVerdicts } from "@/lib/services/ingest/change-runs";
import { withinWordDays } from "@/lib/services/search/word-days";
import { facetValues } from "@/lib/store/runs/facets";
import { countRuns, listFullRuns, listRunSummaries, MOST_COUNTED } from "@/lib/store/runs/list";
import { runsWithIds, timelineOf } from "@/lib/store/runs/read";
import type { StoredRun } from "@/lib/store/runs/rows";
import { orNotFound, Problem } from "@/lib/util/problem";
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

export async function listRuns(query: RunQuery): Promise<List<StoredRun>> {
  return listFullRuns(await withinWordDays(query));
}

export async function listRunRows(query: RunQuery & { columns?: string }): Promise<RunRows> {
  const [narrowed, columns] = [await withinWordDays(query), dimensionsIn(query.columns)];
  const [{ items, nextCursor }, counted] = await Promise.all([listRunSummaries(narrowed), countRuns(narrowed)]);
  // A summary has only what every list needs.
  const whole = columns.length > 0 ? await runsWithIds(items.map(({ id }) => id)) : [];
  return {
    items: items.map((run, at) => ({
      ...toRow(run),
      values: Object.fromEntries(columns.map((each) => [each.key, valueIn(whole[at] ?? {}, each)])),
    })),
    nextCursor,
    total: Math.min(counted, MOST_COUNTED),
    more: counted > MOST_COUNTED,
  };
}

export async function getTimeline(id: string): Promise<{ timeline: Timeline | null }> {
  return orNotFound(await timelineOf(id), `run ${id}`);
}

export async function listFacets(filter: RunFilter & { scored?: boolean }): Promise<Facets> {
  const facets = await facetValues(await withinWordDays(filter));
  for (const name of ["model", "kind", "concurrency", "precision", "framework", "lengths"] as const)
    facets[name].sort(compareNaturally);
  return { ...facets, hardware: facets.hardware.sort(compareHardware) };
}

function masked(edits: RunEdits): RunEdits {
  const mask = <T>(name: string, value: T): T | string => (typeof value === "string" ? maskValue(name, value) : value);
  const labels =
    edits.labels && Object.fromEntries(Object.entries(edits.labels).map(([key, value]) => [key, mask(key, value)]));
  return Object.fromEntries(
    Object.entries({ ...edits, labels })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, mask(name, value)]),
  );
}

function describeEdit(names: string[], before: JudgedRun, after: JudgedRun): string {
  const shown = (run: JudgedRun, name: string): string => JSON.stringify(Reflect.get(run, name));
  return [...names, ...(before.verdict === after.verdict ? [] : ["verdict"])]
    .map((name) => `${name} ${shown(before, name)} → ${shown(after, name)}`)
    .join(", ");
}

/** Corrects a run's labels. Its upload stays as it came, and the edit outlives any reparse. */
export async function editRun(id: string, given: RunEdits, user: User): Promise<StoredRun> {
  const changes = masked(given);
  if (Object.keys(changes).length === 0) throw new Problem(422, "The body names no field to edit.");
  await changeRun(id, user, async (before) => ({
    runs: [{ before, edits: { ...before.edits, ...changes, labels: { ...before.edits.labels, ...changes.labels } } }],
    audit: (was, now) => [{ action: "run.mended", detail: describeEdit(Object.keys(changes), was, now) }],
    announces: true,
  }));
  return getRun(id);
}

/** Takes a bad run out of references, baselines and comparisons, or with a null reason puts it back. */
export async function excludeRun(id: string, reason: string | null, user: User): Promise<StoredRun> {
  await changeRun(id, user, async (before) => ({
    runs: [{ before, excluded: reason }],
    audit: (was, now) => [
      { action: reason ? "run.excluded" : "run.restored", detail: reason ?? "It counts again." },
      ...newVerdicts("run.judged-again")(was, now),
    ],
  }));
  return getRun(id);
}
