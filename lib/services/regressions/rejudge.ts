import { uniqBy } from "es-toolkit";
import { judgeRun } from "@/lib/analysis/regressions/detector/judge";
import { knownNoiseOf } from "@/lib/analysis/regressions/detector/limit";
import { PEER_RUNS, peerNoiseOf } from "@/lib/analysis/regressions/detector/peer-noise";
import { HISTORY_WINDOW } from "@/lib/analysis/regressions/detector/reference";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import type { JudgedRun, RunSummary } from "@/lib/domain/runs/run";
import { type Db, transaction } from "@/lib/store/db";
import {
  dueRuns,
  familyRunsBefore,
  type JudgedAgainstHistory,
  type StaleCase,
  saveJudgements,
} from "@/lib/store/runs/history";
import { familyOf } from "@/lib/store/runs/rows";
import { lockFamilies } from "@/lib/store/runs/write";
import { groupBy } from "@/lib/util/collections";

/** By family and start time, the family's runs before it, grouped by case. A night's runs share one look-up. */
type Peers = Map<string, Map<string, HistoryRun[]>>;

export const CASES_AT_ONCE = 25;
const RUNS_WITHOUT_PAUSE = 10;

async function judgeOne(
  tx: Db,
  summary: RunSummary,
  history: HistoryRun[],
  peers: Peers,
): Promise<JudgedAgainstHistory> {
  const run = { ...toHistoryRun(summary), peerNoise: null };
  const alone = judgeRun(run, history);
  const night = `${familyOf(summary)} ${summary.startedAt}`;
  if (alone.leansOnPeers && !peers.has(night)) {
    const earlier = await familyRunsBefore(tx, familyOf(summary), summary.startedAt, PEER_RUNS);
    peers.set(
      night,
      new Map([...groupBy(earlier, ({ caseId }) => caseId)].map(([caseId, runs]) => [caseId, runs.map(toHistoryRun)])),
    );
  }
  const others = [...(peers.get(night) ?? [])].filter(([caseId]) => caseId !== summary.caseId).map(([, runs]) => runs);
  const peerNoise = alone.leansOnPeers ? peerNoiseOf(others) : null;
  const { judgements, cutDown } = peerNoise ? judgeRun({ ...run, peerNoise }, history) : alone;
  return {
    id: run.id,
    judgements,
    regressed: judgements.some(({ status }) => status === "regressed"),
    cutDown,
    peerNoise,
    noise: knownNoiseOf({ ...run, peerNoise }, alone.earlier),
    leansOnPeers: alone.leansOnPeers,
  };
}

/** Judges some of the waiting runs of cases whose families are locked. Resolves to the cases that have more. */
export async function judgeLocked(tx: Db, cases: StaleCase[]): Promise<StaleCase[]> {
  const waiting = await dueRuns(tx, cases, HISTORY_WINDOW);
  const [peers, judged]: [Peers, JudgedAgainstHistory[]] = [new Map(), []];
  for (const { due, history } of waiting.values()) {
    const earlier = history.map(toHistoryRun);
    for (const run of due) judged.push(await judgeOne(tx, run, earlier, peers));
    // Long histories must not keep pages waiting.
    if (due.length > RUNS_WITHOUT_PAUSE) await new Promise(setImmediate);
  }
  if (judged.length > 0) await saveJudgements(tx, judged);
  return cases.filter(({ caseId }) => waiting.get(caseId)?.more);
}

/** One short transaction. */
function judgeSome(cases: StaleCase[]): Promise<StaleCase[]> {
  return transaction(async (tx) => {
    await lockFamilies(
      tx,
      cases.map(({ family }) => family),
    );
    return judgeLocked(tx, cases);
  });
}

export async function judgeCases(cases: StaleCase[]): Promise<void> {
  // A family's cases go together, since they share their look-ups of peers.
  let left = [...groupBy(cases, ({ family }) => family).values()].flat();
  while (left.length > 0) left = [...(await judgeSome(left.slice(0, CASES_AT_ONCE))), ...left.slice(CASES_AT_ONCE)];
}

type Changed = { caseId: string; judged: JudgedRun }[];

export function casesOf(runs: Changed): StaleCase[] {
  return uniqBy(runs, ({ caseId }) => caseId).map(({ caseId, judged }) => ({ caseId, family: familyOf(judged) }));
}

/** Judges the runs that were just written, and the later runs of their cases. */
export function afterRunsChange(runs: Changed): Promise<void> {
  return judgeCases(casesOf(runs));
}
