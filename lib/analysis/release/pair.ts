/** Which runs of the base stand against which runs of the head. */
import { uniq } from "es-toolkit";
import type { SampleEvidence } from "@/lib/analysis/samples/release";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import { parseTestId } from "@/lib/domain/runs/test-id";
import { testKey } from "@/lib/domain/runs/test-name";
import { groupBy } from "@/lib/util/collections";
import { compareText } from "@/lib/util/text";
import { byTest } from "./by-test";
import type { Sides } from "./metrics";

export interface Pair {
  key: string;
  /** More than one where a stress stage moved, or a crash did not find its case. */
  caseIds: string[];
  /** Oldest first. */
  base: ReleaseRun[];
  /** Oldest first. */
  head: ReleaseRun[];
  /** The run that best names the case. */
  shown: ReleaseRun;
  /** The test that it is about, or else the last that either side named. */
  test: string | null;
  /** Whether its case has other tests, each in a pair of its own. */
  sharesCase: boolean;
  isStage: boolean;
  /** A sweep point that one side lacks, because that side's stress stage wrote over its folder. */
  overwritten: boolean;
  /** Where both sides have lm-eval's samples. */
  samples?: SampleEvidence;
}

const inSingleServerTest = (run: ReleaseRun): boolean => parseTestId(run.test).workflow === "single-server";
const isStage = (run: ReleaseRun): boolean => run.stressStage || (run.kind === "stress" && inSingleServerTest(run));
const isSweepPoint = (run: ReleaseRun): boolean => run.sweepPoint || (run.kind === "perf" && inSingleServerTest(run));

/** A crash or a skip: a test id, and nothing measured. */
function isBare(run: ReleaseRun): boolean {
  const isScored = run.gatedScore !== null || run.scores.length > 0;
  return run.test !== null && !run.hasLoad && !isScored && Object.keys(run.metrics).length === 0;
}

function placeOf(run: ReleaseRun): string {
  return JSON.stringify([testKey(run.test ?? ""), run.hardware?.toLowerCase()]);
}

/** By case id, the key of the pair that it belongs to, where that is not its own id. */
function joinedCases(runs: ReleaseRun[]): Map<string, string> {
  const keys = new Map<string, string>();
  const tested = runs.filter((run) => run.test !== null);
  for (const stages of groupBy(tested.filter(isStage), placeOf).values()) {
    const key = stages.map(({ caseId }) => keys.get(caseId)).find(Boolean) ?? stages[0]?.caseId ?? "";
    for (const { caseId } of stages) if (!keys.has(caseId)) keys.set(caseId, key);
  }
  // Ingest joins a crash to its case only if that case was posted first.
  const measured = runs.filter((run) => !isBare(run));
  const [measuredCases, measuredAt] = [new Set(measured.map(({ caseId }) => caseId)), groupBy(measured, placeOf)];
  for (const run of tested.filter(({ caseId }) => !measuredCases.has(caseId) && !keys.has(caseId))) {
    const home = measuredAt.get(placeOf(run))?.[0];
    if (home) keys.set(run.caseId, keys.get(home.caseId) ?? home.caseId);
  }
  return keys;
}

function oldestFirst(runs: ReleaseRun[]): ReleaseRun[] {
  return runs.toSorted((a, b) => compareText(a.startedAt, b.startedAt) || compareText(a.id, b.id));
}

export function pairRuns(baseRuns: ReleaseRun[], headRuns: ReleaseRun[]): Pair[] {
  const sides = { base: oldestFirst(baseRuns), head: oldestFirst(headRuns) };
  const joined = joinedCases([...sides.base, ...sides.head]);
  const keyOf = ({ caseId }: ReleaseRun): string => joined.get(caseId) ?? caseId;
  const folderOf = (run: ReleaseRun): string => `${placeOf(run)} ${run.concurrency}`;
  const indexed = (runs: ReleaseRun[]): { byKey: Map<string, ReleaseRun[]>; stageFolders: Set<string> } => ({
    byKey: groupBy(runs, keyOf),
    stageFolders: new Set(runs.filter((run) => isStage(run) && !isBare(run)).map(folderOf)),
  });
  const [ofBase, ofHead] = [indexed(sides.base), indexed(sides.head)];

  const pairOf = (key: string, { base, head }: Sides, sharesCase: boolean): Pair[] => {
    const runs = [...base, ...head];
    const shown = runs.findLast((run) => !isBare(run)) ?? runs.at(-1);
    if (!shown) return [];
    const lacking = base.length === 0 ? ofBase : head.length === 0 ? ofHead : null;
    const overwritten = lacking !== null && isSweepPoint(shown) && lacking.stageFolders.has(folderOf(shown));
    const caseIds = uniq(runs.map(({ caseId }) => caseId));
    const test = runs.findLast((run) => run.test !== null)?.test ?? null;
    return [{ key, caseIds, base, head, shown, test, sharesCase, isStage: runs.some(isStage), overwritten }];
  };
  return uniq([...ofBase.byKey.keys(), ...ofHead.byKey.keys()]).flatMap((key) => {
    const ofCase = { base: ofBase.byKey.get(key) ?? [], head: ofHead.byKey.get(key) ?? [] };
    const tests = byTest(ofCase);
    if (!tests) return pairOf(key, ofCase, false);
    return tests.length === 1
      ? tests.flatMap((only) => pairOf(key, only, false))
      : tests.flatMap((each) => pairOf(`${key} ${each.test}${each.head.length > 0 ? "" : " absent"}`, each, true));
  });
}
