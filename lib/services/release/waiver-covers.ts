/** Works out which kinds of problem a waiver is for, where nobody said. */

import { covers, targetOf } from "@/lib/analysis/release/scope";
import { NO_RESULT, whatIsWrong } from "@/lib/analysis/release/waiver-defaults";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import { buildToReview } from "@/lib/domain/release/default-sides";
import type { Scope, Waiver } from "@/lib/domain/release/waivers";
import { samplesAmong } from "@/lib/services/samples/release";
import { findBaseline, listBaselines } from "@/lib/store/release/baselines";
import { recentRunsIn } from "@/lib/store/release/runs";
import { importedAmong, type StoredWaiver, setCovers, storedWaivers } from "@/lib/store/release/waivers";
import { readSettings } from "@/lib/store/settings/settings";
import { isPresent } from "@/lib/util/collections";
import { compareText } from "@/lib/util/text";
import { allBuilds } from "./builds";
import { inCurrentCases, withCurrentCaseIds } from "./merged-cases";

const RECENT_RUNS = 20;
const RECENT_BASELINES = 5;

/** What was wrong in a scope at a time. */
export async function defaultCovers(scope: Scope, at: string): Promise<Waiver["covers"]> {
  const { hardware } = await readSettings();
  const inScope = (runs: ReleaseRun[]): ReleaseRun[] => runs.filter((run) => covers(scope, targetOf(run), hardware));
  const named = { caseIds: [scope.caseId].filter(isPresent), tests: [scope.test].filter(isPresent) };
  const runs = inScope(await recentRunsIn(named, at, RECENT_RUNS)).sort((a, b) => compareText(b.position, a.position));
  const baselines: ReleaseRun[][] = [];
  const frozenByThen = (await listBaselines()).filter(({ createdAt }) => createdAt <= at);
  for (const { name } of frozenByThen.slice(0, RECENT_BASELINES))
    baselines.push(inScope(await inCurrentCases((await findBaseline(name))?.runs ?? [])));
  const builds = (await allBuilds()).filter(({ firstAt }) => firstAt !== null && firstAt <= at);
  const samples = await samplesAmong([...runs, ...baselines.flat()]);
  return whatIsWrong({ runs, baselines, samples, newestBuild: buildToReview(builds)?.name ?? null });
}

const saysWhatItCovers = (waiver: StoredWaiver): waiver is Waiver => waiver.covers !== null;

/** A waiver from before schema 006 is given, once, what it would have got by default on the day that it was made. */
export async function standingWaivers(): Promise<Waiver[]> {
  const waivers = await withCurrentCaseIds(await storedWaivers());
  if (waivers.every(saysWhatItCovers)) return waivers;
  const unsaid = waivers.filter((waiver) => waiver.covers === null);
  const imported = new Set((await importedAmong(unsaid)).map(({ id }) => id));
  await setCovers([...imported], NO_RESULT);
  for (const waiver of unsaid.filter(({ id }) => !imported.has(id)))
    await setCovers([waiver.id], await defaultCovers(waiver, waiver.createdAt));
  return standingWaivers();
}
