/** Which runs of the base stand against which runs of the head. */
import { groupBy, unique } from "@/lib/domain/collections";
import type { BriefRun } from "@/lib/domain/run";
import { parseTestId } from "@/lib/domain/test-id";
import { testKey } from "@/lib/domain/test-name";
import { compareText } from "@/lib/domain/text";

export interface Pair {
  key: string;
  /** More than one where a stress stage moved, or a crash did not find its case. */
  caseIds: string[];
  /** Oldest first. */
  base: BriefRun[];
  /** Oldest first. */
  head: BriefRun[];
  /** The run that best names the case. */
  shown: BriefRun;
  isStage: boolean;
  /** A sweep point that one side lacks, because that side's stress stage wrote over its folder. */
  overwritten: boolean;
}

const inSingleServerTest = (run: BriefRun): boolean => parseTestId(run.test).workflow === "single-server";
const isStage = (run: BriefRun): boolean => run.stressStage || (run.kind === "stress" && inSingleServerTest(run));
const isSweepPoint = (run: BriefRun): boolean => run.sweepPoint || (run.kind === "perf" && inSingleServerTest(run));

/** A crash or a skip: a test id, and nothing measured. */
function isBare(run: BriefRun): boolean {
  return run.test !== null && !run.hasLoad && run.gatedScore === null && Object.keys(run.metrics).length === 0;
}

function placeOf(run: BriefRun): string {
  return JSON.stringify([testKey(run.test ?? ""), run.hardware?.toLowerCase()]);
}

/** By case id, the key of the pair that it belongs to, where that is not its own id. */
function joinedCases(runs: BriefRun[]): Map<string, string> {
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

function oldestFirst(runs: BriefRun[]): BriefRun[] {
  return runs.toSorted((a, b) => compareText(a.startedAt, b.startedAt) || compareText(a.id, b.id));
}

export function pairRuns(baseRuns: BriefRun[], headRuns: BriefRun[]): Pair[] {
  const sides = { base: oldestFirst(baseRuns), head: oldestFirst(headRuns) };
  const joined = joinedCases([...sides.base, ...sides.head]);
  const keyOf = ({ caseId }: BriefRun): string => joined.get(caseId) ?? caseId;
  const folderOf = (run: BriefRun): string => `${placeOf(run)} ${run.concurrency}`;
  const indexed = (runs: BriefRun[]): { byKey: Map<string, BriefRun[]>; stageFolders: Set<string> } => ({
    byKey: groupBy(runs, keyOf),
    stageFolders: new Set(runs.filter((run) => isStage(run) && !isBare(run)).map(folderOf)),
  });
  const [ofBase, ofHead] = [indexed(sides.base), indexed(sides.head)];

  return unique([...ofBase.byKey.keys(), ...ofHead.byKey.keys()]).flatMap((key) => {
    const [base, head] = [ofBase.byKey.get(key) ?? [], ofHead.byKey.get(key) ?? []];
    const runs = [...base, ...head];
    const shown = runs.findLast((run) => !isBare(run)) ?? runs.at(-1);
    if (!shown) return [];
    const lacking = base.length === 0 ? ofBase : head.length === 0 ? ofHead : null;
    const overwritten = lacking !== null && isSweepPoint(shown) && lacking.stageFolders.has(folderOf(shown));
    const caseIds = unique(runs.map(({ caseId }) => caseId));
    return [{ key, caseIds, base, head, shown, isStage: runs.some(isStage), overwritten }];
  });
}
