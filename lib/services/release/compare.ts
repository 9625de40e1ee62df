import { HISTORY_WINDOW } from "@/lib/analysis/regression/reference";
import { compareSides, pairsOf } from "@/lib/analysis/release/compare";
import type { Pair } from "@/lib/analysis/release/pair";
import { pick, unique } from "@/lib/domain/collections";
import type { CompareQuery, Comparison } from "@/lib/domain/comparison";
import { Problem } from "@/lib/domain/problem";
import type { BriefRun } from "@/lib/domain/run";
import { isReference, isSound } from "@/lib/domain/soundness";
import { judgeStaleRuns } from "@/lib/services/history/rejudge";
import { plannedTestsOf } from "@/lib/store/release/plans";
import { lastRunsOfTests } from "@/lib/store/release/runs";
import { standingExemptions, standingWaivers } from "@/lib/store/release/waivers";
import { historyWindows } from "@/lib/store/runs/history";
import { readSettings } from "@/lib/store/settings";
import { withCurrentCaseIds } from "./merged-cases";
import { getPlan } from "./plans";
import { loadSide } from "./sides";

/** Only for runs that were judged without their noise being kept. */
async function historyOf(pairs: Pair[]): Promise<BriefRun[]> {
  const wanted = pairs.flatMap(({ base, head, shown }) => {
    const first = head.find(isSound);
    const lacksNoise = head.some((run) => isSound(run) && !run.noise);
    return first && lacksNoise && base.some(isReference) ? [{ caseId: shown.caseId, before: first.startedAt }] : [];
  });
  return wanted.length > 0 ? historyWindows(wanted, HISTORY_WINDOW) : [];
}

/** The comparison with the runs that it was made from, for a caller that goes on to freeze them. */
export async function compareInFull(query: CompareQuery): Promise<{ comparison: Comparison; pairs: Pair[] }> {
  // Whether a run is cut down is part of its judgement.
  await judgeStaleRuns();
  const [base, head] = [await loadSide(query.base), await loadSide(query.head)];
  if (base.side.kind === "build" && base.runs.length === 0)
    throw new Problem(404, `There is no run of build ${base.side.name}, so it cannot be a base.`);
  const narrowing = pick(query, ["hardware", "model", "kind"]);
  const pairs = pairsOf(base, head, narrowing);
  const plan = query.plan ? await getPlan(query.plan) : null;
  const planned =
    head.side.kind === "build" ? await plannedTestsOf(head.side.name) : { tests: [], emptySelections: [] };
  const tests = unique([...(plan?.entries ?? []), ...planned.tests].map(({ test }) => test));
  const comparison = compareSides({
    base,
    head,
    pairs,
    narrowing,
    plan,
    planned,
    history: await historyOf(pairs),
    lastSeen: query.model || query.kind ? await lastRunsOfTests(tests) : [],
    waivers: await withCurrentCaseIds(await standingWaivers()),
    exemptions: await withCurrentCaseIds(await standingExemptions()),
    hardware: (await readSettings()).hardware,
    now: Date.now(),
  });
  return { comparison, pairs };
}

export async function compare(query: CompareQuery): Promise<Comparison> {
  return (await compareInFull(query)).comparison;
}
