import { pick, uniq } from "es-toolkit";
import { HISTORY_WINDOW } from "@/lib/analysis/regressions/detector/reference";
import { compareSides, pairsOf } from "@/lib/analysis/release/compare";
import type { Pair } from "@/lib/analysis/release/pair";
import type { CompareQuery, Comparison } from "@/lib/domain/release/comparison";
import { counts, countsFor } from "@/lib/domain/runs/counting";
import type { RunSummary } from "@/lib/domain/runs/run";
import { withSamples } from "@/lib/services/samples/release";
import { lastRunsOfTests } from "@/lib/store/release/runs";
import { standingExemptions } from "@/lib/store/release/waivers";
import { historyWindows } from "@/lib/store/runs/history";
import { readSettings } from "@/lib/store/settings/settings";
import { explained } from "./explained";
import { withCurrentCaseIds } from "./merged-cases";
import { getPlan } from "./plans";
import { loadSides } from "./sides";
import { standingWaivers } from "./waiver-covers";

/** Only for runs that were judged without their noise being kept. */
async function historyOf(pairs: Pair[]): Promise<RunSummary[]> {
  const wanted = pairs.flatMap(({ base, head, shown }) => {
    const first = head.find(counts("numbers"));
    const lacksNoise = head.some((run) => countsFor("numbers", run) && !run.noise);
    return first && lacksNoise && base.some(counts("baseline"))
      ? [{ caseId: shown.caseId, before: first.position }]
      : [];
  });
  return wanted.length > 0 ? historyWindows(wanted, HISTORY_WINDOW) : [];
}

/** The comparison with the runs that it was made from, and with no case explained yet. */
export async function compareInFull(query: CompareQuery): Promise<{ comparison: Comparison; pairs: Pair[] }> {
  const { base, head } = await loadSides(query);
  const narrowing = pick(query, ["hardware", "model", "kind"]);
  const pairs = await withSamples(pairsOf(base, head, narrowing), () => pairsOf(base, head, {}));
  const plan = query.plan ? await getPlan(query.plan) : null;
  const planned = head.planned ?? { tests: [], emptySelections: [] };
  const tests = uniq([...(plan?.entries ?? []), ...planned.tests].map(({ test }) => test));
  const comparison = compareSides({
    base,
    head,
    pairs,
    narrowing,
    plan,
    planned,
    history: await historyOf(pairs),
    lastSeen: query.model || query.kind ? await lastRunsOfTests(tests) : [],
    waivers: await standingWaivers(),
    exemptions: await withCurrentCaseIds(await standingExemptions()),
    hardware: (await readSettings()).hardware,
    now: Date.now(),
  });
  return { comparison, pairs };
}

export async function compare(query: CompareQuery): Promise<Comparison> {
  const { comparison, pairs } = await compareInFull(query);
  return { ...comparison, cases: await explained(comparison.cases, pairs) };
}
