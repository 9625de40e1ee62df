import { orderBy, uniqBy } from "es-toolkit";
import { judgeRun, type RunJudgement } from "@/lib/analysis/regressions/detector/judge";
import { PEER_RUNS, peerNoiseOf } from "@/lib/analysis/regressions/detector/peer-noise";
import { HISTORY_WINDOW } from "@/lib/analysis/regressions/detector/reference";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import { factsJudgedApart, factsOf, judgedWithOf } from "@/lib/analysis/regressions/modes";
import type { HistoryRun, PeerNoise } from "@/lib/domain/regressions/judgement";
import type { RunReadings } from "@/lib/domain/regressions/readings";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { type Db, transaction } from "@/lib/store/db";
import {
  type DueCase,
  dueRuns,
  familyRunsBefore,
  type JudgedAgainstHistory,
  judgedWindows,
  labelsOf,
  type StaleCase,
  saveJudgements,
} from "@/lib/store/runs/history";
import type { JudgeNew } from "@/lib/store/runs/insert";
import { familyOf } from "@/lib/store/runs/rows";
import { lockFamilies } from "@/lib/store/runs/write";
import { readSetting } from "@/lib/store/settings/settings";
import { groupBy } from "@/lib/util/collections";

export const CASES_AT_ONCE = 25;
const RUNS_WITHOUT_PAUSE = 10;

interface Judging {
  readings: RunReadings;
  run: HistoryRun;
  history: HistoryRun[];
  /** As judged without its peers. */
  alone: RunJudgement;
}

function finalJudgement(peerNoise: PeerNoise | null, { run, history, alone }: Judging): JudgedAgainstHistory {
  const { judgements, cutDown, noise } = peerNoise ? judgeRun({ ...run, peerNoise }, history) : alone;
  return {
    id: run.id,
    judgements,
    regressed: judgements.some(({ status }) => status === "regressed"),
    cutDown,
    peerNoise,
    noise,
    leansOnPeers: alone.leansOnPeers,
    judgedWith: run.judgedWith ?? null,
  };
}

/** Judges runs of one family by its runs before each. Latest first, so that one look-up serves several nights. */
async function judgeByPeers(tx: Db, family: string, leaning: Judging[]): Promise<JudgedAgainstHistory[]> {
  const nights = groupBy(
    orderBy(leaning, [({ readings }) => readings.startedAt], ["desc"]),
    ({ readings }) => readings.startedAt,
  );
  const limit = nights.size > 1 ? 2 * PEER_RUNS : PEER_RUNS;
  const judged: JudgedAgainstHistory[] = [];
  let [known, isAll]: [RunReadings[], boolean] = [[], false];
  for (const [night, own] of nights) {
    known = known.filter(({ startedAt }) => startedAt < night);
    if (known.length < PEER_RUNS && !isAll) {
      known = await familyRunsBefore(tx, family, night, limit);
      isAll = known.length < limit;
    }
    const peers = [...groupBy(known.slice(0, PEER_RUNS), ({ caseId }) => caseId)].map(([caseId, runs]) => ({
      caseId,
      runs: runs.map(toHistoryRun),
    }));
    for (const each of own) {
      const others = peers.filter(({ caseId }) => caseId !== each.readings.caseId).map(({ runs }) => runs);
      judged.push(finalJudgement(peerNoiseOf(others), each));
    }
    if (nights.size > 1) await new Promise(setImmediate);
  }
  return judged;
}

async function applySettings(tx: Db, runs: DueCase["due"]): Promise<void> {
  const settings = await readSetting(tx, "detector");
  const byLabel = runs.filter(({ brief }) =>
    factsJudgedApart(brief, settings).some((fact) => fact.startsWith("label.")),
  );
  const labels =
    byLabel.length > 0
      ? await labelsOf(
          byLabel.map(({ run }) => run.id),
          tx,
        )
      : undefined;
  for (const { run, brief } of runs) {
    const facts = settings.judgedApart.length > 0 ? factsOf(brief.env, labels?.get(run.id)) : new Map();
    run.judgedWith = judgedWithOf(brief, facts, settings);
  }
}

function judgeAlone(readings: RunReadings, history: HistoryRun[]): Judging {
  const run = toHistoryRun(readings);
  return { readings, run, history, alone: judgeRun(run, history) };
}

/**
 * Judges runs that are about to be stored, with their families locked. It passes over those that need more than their
 * case's stored history: one of several in a case, and one that leans on its peers.
 */
export const judgeNew: JudgeNew = async (tx, runs) => {
  const single = [...groupBy(runs, ({ run }) => run.caseId).values()].filter((own) => own.length === 1).flat();
  if (single.length === 0) return [];
  const settings = await readSetting(tx, "detector");
  const wanted = single.map(({ run }) => ({ caseId: run.caseId, before: run.position }));
  const windows = await judgedWindows(tx, wanted, HISTORY_WINDOW);
  return single.flatMap(({ run, judged }) => {
    const history = windows.get(run.caseId);
    if (history === null) return [];
    const judgedWith = judgedWithOf(judged, factsOf(judged.env, judged.labels), settings);
    const each = judgeAlone({ ...run, judgedWith }, (history ?? []).map(toHistoryRun));
    return each.alone.leansOnPeers ? [] : finalJudgement(null, each);
  });
};

/** Judges some of the waiting runs of cases whose families are locked. Resolves to the cases that have more. */
export async function judgeLocked(tx: Db, cases: StaleCase[]): Promise<StaleCase[]> {
  const waiting = await dueRuns(tx, cases, HISTORY_WINDOW);
  await applySettings(
    tx,
    [...waiting.values()].flatMap(({ due }) => due),
  );
  const [leaning, judged]: [(Judging & { family: string })[], JudgedAgainstHistory[]] = [[], []];
  for (const { due, history: earlier } of waiting.values()) {
    const history = earlier.map(toHistoryRun);
    for (const { run, brief } of due) {
      const each = judgeAlone(run, history);
      if (each.alone.leansOnPeers) leaning.push({ ...each, family: familyOf(brief) });
      else judged.push(finalJudgement(null, each));
    }
    // Long histories must not keep pages waiting.
    if (due.length > RUNS_WITHOUT_PAUSE) await new Promise(setImmediate);
  }
  for (const [family, own] of groupBy(leaning, ({ family }) => family))
    judged.push(...(await judgeByPeers(tx, family, own)));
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
