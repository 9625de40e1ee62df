/** Which runs of the base stand against which runs of the head. */
import { uniq } from "es-toolkit";
import type { RunSummary } from "@/lib/domain/runs/run";
import { parseTestId } from "@/lib/domain/runs/test-id";
import { testKey } from "@/lib/domain/runs/test-name";
import { groupBy } from "@/lib/util/collections";
import { compareText } from "@/lib/util/text";

export interface Pair {
  key: string;
  /** More than one where a stress stage moved, or a crash did not find its case. */
  caseIds: string[];
  /** Oldest first. */
  base: RunSummary[];
  /** Oldest first. */
  head: RunSummary[];
  /** The run that best names the case. */
  shown: RunSummary;
  isStage: boolean;
  /** A sweep point that one side lacks, because that side's stress stage wrote over its folder. */
  overwritten: boolean;
}

const inSingleServerTest = (run: RunSummary): boolean => parseTestId(run.test).workflow === "single-server";
const isStage = (run: RunSummary): boolean => run.stressStage || (run.kind === "stress" && inSingleServerTest(run));
const isSweepPoint = (run: RunSummary): boolean => run.sweepPoint || (run.kind === "perf" && inSingleServerTest(run));

/** A crash or a skip: a test id, and nothing measured. */
function isBare(run: RunSummary): boolean {
  return run.test !== null && !run.hasLoad && run.gatedScore === null && Object.keys(run.metrics).length === 0;
}

function placeOf(run: RunSummary): string {
  return JSON.stringify([testKey(run.test ?? ""), run.hardware?.toLowerCase()]);
}

/** By case id, the key of the pair that it belongs to, where that is not its own id. */
function joinedCases(runs: RunSummary[]): Map<string, string> {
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

function oldestFirst(runs: RunSummary[]): RunSummary[] {
  return runs.toSorted((a, b) => compareText(a.startedAt, b.startedAt) || compareText(a.id, b.id));
}

export function pairRuns(baseRuns: RunSummary[], headRuns: RunSummary[]): Pair[] {
  const sides = { base: oldestFirst(baseRuns), head: oldestFirst(headRuns) };
  const joined = joinedCases([...sides.base, ...sides.head]);
  const keyOf = ({ caseId }: RunSummary): string => joined.get(caseId) ?? caseId;
  const folderOf = (run: RunSummary): string => `${placeOf(run)} ${run.concurrency}`;
  const indexed = (runs: RunSummary[]): { byKey: Map<string, RunSummary[]>; stageFolders: Set<string> } => ({
    byKey: groupBy(runs, keyOf),
    stageFolders: new Set(runs.filter((run) => isStage(run) && !isBare(run)).map(folderOf)),
  });
  const [ofBase, ofHead] = [indexed(sides.base), indexed(sides.head)];

  return uniq([...ofBase.byKey.keys(), ...ofHead.byKey.keys()]).flatMap((key) => {
    const [base, head] = [ofBase.byKey.get(key) ?? [], ofHead.byKey.get(key) ?? []];
    const runs = [...base, ...head];
    const shown = runs.findLast((run) => !isBare(run)) ?? runs.at(-1);
    if (!shown) return [];
    const lacking = base.length === 0 ? ofBase : head.length === 0 ? ofHead : null;
    const overwritten = lacking !== null && isSweepPoint(shown) && lacking.stageFolders.has(folderOf(shown));
    const caseIds = uniq(runs.map(({ caseId }) => caseId));
    return [{ key, caseIds, base, head, shown, isStage: runs.some(isStage), overwritten }];
  });
}
