import type { User } from "@/lib/domain/access";
import { pick } from "@/lib/domain/collections";
import type { Mend } from "@/lib/domain/fields";
import { compareHardware } from "@/lib/domain/hardware-order";
import { orNotFound, Problem } from "@/lib/domain/problem";
import type { Facets, List, RunFilter, RunQuery } from "@/lib/domain/queries";
import { type BriefRun, type RunRow, runRowSchema } from "@/lib/domain/run";
import { maskValue } from "@/lib/domain/secrets";
import { compareNaturally } from "@/lib/domain/text";
import type { Timeline } from "@/lib/domain/timeline";
import { audited } from "@/lib/store/audit";
import { facetValues } from "@/lib/store/runs/facets";
import { countRuns, listBriefRuns, listFullRuns, MOST_COUNTED } from "@/lib/store/runs/list";
import { casesSeenFor, runRecords, runsWithIds, timelineOf } from "@/lib/store/runs/read";
import type { StoredRun } from "@/lib/store/runs/rows";
import { replaceRuns, setExcluded } from "@/lib/store/runs/write";
import { readSettings } from "@/lib/store/settings";
import { afterRunsChange } from "./history/rejudge";
import { summariseChanges } from "./history/summarise";
import { aliasesOf, judgeForWriting, withLastCase } from "./ingest/settle";
import { withinWordDays } from "./word-days";

const ROW_KEYS = Object.keys(runRowSchema.shape) as (keyof RunRow)[];
const LISTED_METRICS = /^(?:output_throughput(?:_per_gpu)?|(?:ttft|tpot|e2e)\.(?:p50|mean))$/;

export function toRow(run: BriefRun): RunRow {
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

export async function listRunRows(query: RunQuery): Promise<List<RunRow> & { total: number; more: boolean }> {
  const narrowed = await withinWordDays(query);
  const [{ items, nextCursor }, counted] = await Promise.all([listBriefRuns(narrowed), countRuns(narrowed)]);
  return { items: items.map(toRow), nextCursor, total: Math.min(counted, MOST_COUNTED), more: counted > MOST_COUNTED };
}

export async function getTimeline(id: string): Promise<{ timeline: Timeline | null }> {
  return orNotFound(await timelineOf(id), `run ${id}`);
}

export async function listFacets(filter: RunFilter & { scored?: boolean }): Promise<Facets> {
  await summariseChanges();
  const facets = await facetValues(await withinWordDays(filter));
  for (const name of ["model", "kind", "concurrency", "precision", "framework", "lengths"] as const)
    facets[name].sort(compareNaturally);
  return { ...facets, hardware: facets.hardware.sort(compareHardware) };
}

function masked(mend: Mend): Mend {
  const mask = <T>(name: string, value: T): T | string => (typeof value === "string" ? maskValue(name, value) : value);
  const labels =
    mend.labels && Object.fromEntries(Object.entries(mend.labels).map(([key, value]) => [key, mask(key, value)]));
  return Object.fromEntries(
    Object.entries({ ...mend, labels })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, mask(name, value)]),
  );
}

/** Corrects a run's labels. Its upload stays as it came, and the mend outlives any reparse. */
export async function mendRun(id: string, given: Mend, user: User): Promise<StoredRun> {
  const changes = masked(given);
  if (Object.keys(changes).length === 0) throw new Problem(422, "The body names no field to mend.");
  const seen = orNotFound((await runRecords({ id }))[0], `run ${id}`);
  const context = {
    mend: { ...seen.mend, ...changes },
    aliases: aliasesOf(await readSettings()),
    receivedAt: seen.receivedAt,
  };
  const { inherited } = (await withLastCase(seen.draft, context, casesSeenFor)).basis;
  const { before, after } = await audited(
    async (tx) => {
      const before = orNotFound((await runRecords({ id }, tx))[0], `run ${id}`);
      const labels = { ...before.mend.labels, ...changes.labels };
      const mend = { ...before.mend, ...changes, labels };
      const after = judgeForWriting(
        id,
        { ...before.draft, basis: { ...before.draft.basis, inherited } },
        { ...context, mend },
      );
      await replaceRuns(tx, [{ before, after, mend }]);
      return { before, after };
    },
    ({ before, after }) => {
      const shown = (run: typeof before.judged, name: string): string => JSON.stringify(Reflect.get(run, name));
      const names = [...Object.keys(changes), ...(before.judged.verdict === after.judged.verdict ? [] : ["verdict"])];
      return {
        by: user.name,
        action: "run.mended",
        subject: id,
        detail: names.map((name) => `${name} ${shown(before.judged, name)} → ${shown(after.judged, name)}`).join(", "),
      };
    },
  );
  await afterRunsChange([before, after]);
  return getRun(id);
}

/** Takes a bad run out of references, baselines and comparisons, or with a null reason puts it back. */
export async function excludeRun(id: string, reason: string | null, user: User): Promise<StoredRun> {
  const record = orNotFound((await runRecords({ id }))[0], `run ${id}`);
  await audited((tx) => setExcluded(tx, record, reason), {
    by: user.name,
    action: reason ? "run.excluded" : "run.restored",
    subject: id,
    detail: reason ?? "It counts again.",
  });
  await afterRunsChange([record]);
  return getRun(id);
}
