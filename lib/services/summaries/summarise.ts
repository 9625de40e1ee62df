import { judgeCases } from "@/lib/services/regressions/rejudge";
import { type Db, transaction } from "@/lib/store/db";
import { summariseFlakes } from "@/lib/store/failures/flaky";
import { staleCases } from "@/lib/store/runs/history";
import { summariseWords } from "@/lib/store/search/word-days";
import { readSetting } from "@/lib/store/settings/settings";
import { summariseBuilds } from "@/lib/store/summaries/builds";
import { backlog, lockSummaries, noteSweepsOf, takeChanged } from "@/lib/store/summaries/changes";
import { followCases, followSweep } from "./regressions";

const CASES_AT_ONCE = 50;
const SWEEPS_AT_ONCE = 2;
const BUILDS_AT_ONCE = 10;

/** One short transaction. Resolves to whether there may be more. */
async function summariseSome(tx: Db, upTo: bigint): Promise<boolean> {
  await lockSummaries(tx);
  const taken = await takeChanged(tx, "caseId", upTo, CASES_AT_ONCE);
  const cases = taken.map(({ name, since }) => ({ caseId: name, since: since ?? "" }));
  if (cases.length > 0) {
    await summariseWords(tx, cases);
    // Before, for a case that is gone, and after, for one that is new.
    await noteSweepsOf(tx, cases);
    await followCases(tx, cases);
    await noteSweepsOf(tx, cases);
  }
  if (cases.length === CASES_AT_ONCE) return true;
  // After all their cases, so that each is followed once. Only this function queues them, so they come to an end.
  const sweeps = await takeChanged(tx, "sweep", null, SWEEPS_AT_ONCE);
  for (const { name, since } of sweeps) await followSweep(tx, name, since ?? "");
  if (sweeps.length === SWEEPS_AT_ONCE) return true;
  const builds = (await takeChanged(tx, "build", upTo, BUILDS_AT_ONCE)).map(({ name }) => name);
  if (builds.length === 0) return false;
  await summariseBuilds(tx, builds, await readSetting(tx, "branches"));
  await summariseFlakes(tx, builds);
  return builds.length === BUILDS_AT_ONCE;
}

/** Brings judgements and summaries up to every write that has been answered. The route wrapper calls it. */
export async function refreshSummaries(): Promise<void> {
  let waiting = await backlog();
  while (waiting.hasStaleRuns) {
    await judgeCases(await staleCases());
    waiting = await backlog();
  }
  const upTo = waiting.lastChange;
  if (upTo !== null) while (await transaction((tx) => summariseSome(tx, upTo)));
}
