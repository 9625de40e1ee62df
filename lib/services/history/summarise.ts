import { followRegressions, rankOf } from "@/lib/analysis/triage/regressions";
import { type Db, transaction } from "@/lib/store/db";
import { summariseBuilds } from "@/lib/store/summaries/builds";
import { summariseCases, takeStretches } from "@/lib/store/summaries/cases";
import { lastChange, lockSummaries, takeChangedBuilds, takeChangedCases } from "@/lib/store/summaries/changes";
import { insertRegressions } from "@/lib/store/summaries/regressions";
import { summariseWords } from "@/lib/store/summaries/words";
import { judgeStaleRuns } from "./rejudge";

const CASES_AT_ONCE = 50;
const BUILDS_AT_ONCE = 10;

/** One short transaction. Resolves to whether there may be more. */
async function summariseSome(tx: Db, upTo: bigint): Promise<boolean> {
  await lockSummaries(tx);
  const cases = await takeChangedCases(tx, upTo, CASES_AT_ONCE);
  if (cases.length > 0) {
    await summariseWords(tx, cases);
    const stretches = await takeStretches(tx, await summariseCases(tx, cases));
    await insertRegressions(
      tx,
      stretches.flatMap(followRegressions).map((each) => ({ ...each, ...rankOf(each) })),
    );
  }
  if (cases.length === CASES_AT_ONCE) return true;
  const builds = await takeChangedBuilds(tx, upTo, BUILDS_AT_ONCE);
  if (builds.length > 0) await summariseBuilds(tx, builds);
  return builds.length === BUILDS_AT_ONCE;
}

/** Brings the summaries of cases, words and builds up to every write that has been answered. Call it before reading one. */
export async function summariseChanges(): Promise<void> {
  const upTo = await lastChange();
  if (upTo !== null) while (await transaction((tx) => summariseSome(tx, upTo)));
}

/** The same, and also up to the judgements that a late run has put in doubt. */
export async function catchUp(): Promise<void> {
  await judgeStaleRuns();
  await summariseChanges();
}
