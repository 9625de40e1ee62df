import { followRegressions, rankOf } from "@/lib/analysis/regressions/regressions";
import { judgeCases } from "@/lib/services/regressions/rejudge";
import { type Db, transaction } from "@/lib/store/db";
import { summariseFlakes } from "@/lib/store/failures/flaky";
import { insertRegressions } from "@/lib/store/regressions/rows";
import { takeStretches } from "@/lib/store/regressions/stretches";
import { staleCases } from "@/lib/store/runs/history";
import { summariseWords } from "@/lib/store/search/word-days";
import { readBranches } from "@/lib/store/settings/settings";
import { summariseBuilds } from "@/lib/store/summaries/builds";
import { summariseCases } from "@/lib/store/summaries/cases";
import { backlog, lockSummaries, takeChanged } from "@/lib/store/summaries/changes";

const CASES_AT_ONCE = 50;
const BUILDS_AT_ONCE = 10;

/** One short transaction. Resolves to whether there may be more. */
async function summariseSome(tx: Db, upTo: bigint): Promise<boolean> {
  await lockSummaries(tx);
  const taken = await takeChanged(tx, "caseId", upTo, CASES_AT_ONCE);
  const cases = taken.map(({ name, since }) => ({ caseId: name, since: since ?? "" }));
  if (cases.length > 0) {
    await summariseWords(tx, cases);
    const stretches = await takeStretches(tx, await summariseCases(tx, cases));
    await insertRegressions(
      tx,
      stretches.map(followRegressions).flatMap((own) => own.map((each) => ({ ...each, ...rankOf(each, own) }))),
    );
  }
  if (cases.length === CASES_AT_ONCE) return true;
  const builds = (await takeChanged(tx, "build", upTo, BUILDS_AT_ONCE)).map(({ name }) => name);
  if (builds.length === 0) return false;
  await summariseBuilds(tx, builds, await readBranches(tx));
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
