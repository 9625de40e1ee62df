/** What a board makes of a history, worked out with the same functions and no database. */
import { judgeRun } from "@/lib/analysis/regressions/detector/judge";
import { PEER_RUNS, peerNoiseOf } from "@/lib/analysis/regressions/detector/peer-noise";
import { byPosition } from "@/lib/analysis/regressions/detector/reference";
import { dropsOfCase } from "@/lib/analysis/regressions/drops/case-drops";
import { followDrops } from "@/lib/analysis/regressions/drops/follow";
import { toHistoryRun, toSweepRun } from "@/lib/analysis/regressions/history-run";
import { followRegressions, rankOf } from "@/lib/analysis/regressions/regressions";
import type { Regression } from "@/lib/domain/regressions/regression";
import { positionOf } from "@/lib/domain/runs/position";
import type { RunSummary } from "@/lib/domain/runs/run";
import { groupBy } from "@/lib/util/collections";

/** A line of a `runs.jsonl`. */
export interface Line extends Record<string, unknown> {
  startedAt: string;
  build?: string;
  metrics: Record<string, number>;
}

const FAMILY = ["model", "hardware", "kind"];
const SWEEP = [...FAMILY, "gpus", "framework", "precision", "topology", "variant"];
const CASE = [...SWEEP, "isl", "osl", "concurrency", "requestRate"];

const keyBy = (fields: string[]) => (line: object) => JSON.stringify(fields.map((field) => Reflect.get(line, field)));
export const [familyKey, sweepKey, caseKey] = [keyBy(FAMILY), keyBy(SWEEP), keyBy(CASE)];

const PASSING = {
  branchRole: "main",
  verdict: "pass",
  profile: {},
  env: {},
  size: null,
  gatedScore: null,
  peerNoise: null,
};

function placed(lines: Line[]): RunSummary[] {
  const timed = lines.map((line) => ({ ...line, startedAt: new Date(line.startedAt).toISOString() }));
  return [...groupBy(timed, (line) => `${familyKey(line)} ${line.build ?? line.startedAt}`).values()].flatMap((own) => {
    const [buildFirstAt] = own.map(({ startedAt }) => startedAt).sort();
    return own.map((line, at) => {
      const [caseId, position] = [caseKey(line), positionOf(line.startedAt, buildFirstAt)];
      const fullSize = { requests: null, samples: null };
      const known: object = {
        ...PASSING,
        build: null,
        ...line,
        id: `${caseId} ${position} ${at}`,
        caseId,
        position,
        fullSize,
      };
      // The detector reads none of the other fields.
      return known as RunSummary;
    });
  });
}

/** Each run with its judgements, oldest first. */
export function judged(lines: Line[]): RunSummary[] {
  return [...groupBy(placed(lines).sort(byPosition), familyKey).values()].flatMap((family) => {
    const histories = new Map([...groupBy(family, caseKey)].map(([key, runs]) => [key, runs.map(toHistoryRun)]));
    const peersOf = ({ caseId, startedAt }: RunSummary) => {
      const latest = family.filter((other) => other.startedAt < startedAt).slice(-PEER_RUNS);
      const others = latest.filter((other) => other.caseId !== caseId);
      return peerNoiseOf([...groupBy(others, (other) => other.caseId).values()].map((runs) => runs.map(toHistoryRun)));
    };
    return family.map((summary) => {
      const [run, history] = [toHistoryRun(summary), histories.get(summary.caseId) ?? []];
      const alone = judgeRun(run, history);
      const { judgements } = alone.leansOnPeers ? judgeRun({ ...run, peerNoise: peersOf(summary) }, history) : alone;
      return { ...summary, judgements };
    });
  });
}

export function regressionsIn(runs: RunSummary[]): Regression[] {
  return [...groupBy(runs, sweepKey).values()].flatMap((sweep) => {
    const drops = followDrops(sweep.map(toSweepRun), "", []);
    return [...groupBy(sweep, ({ caseId }) => caseId)].flatMap(([caseId, own]) =>
      followRegressions({ since: "", runs: own, runsBefore: 0, standing: [], drops: dropsOfCase(drops, caseId) }),
    );
  });
}

/** As `GET /regressions` lists them. */
export interface Item {
  build: string;
  startedAt: string;
  state: "open" | "recovered";
  confirmed: boolean;
  regressions: Regression[];
}

export function itemsOf(regressions: Regression[]): Item[] {
  const ranked = regressions.map((regression) => ({ regression, ...rankOf(regression) }));
  return [
    ...groupBy(ranked, ({ firstBadBuild, recoveredAt }) => `${firstBadBuild} ${recoveredAt === null}`).values(),
  ].map((own) => ({
    build: own[0]?.firstBadBuild ?? "",
    startedAt: own.map(({ regression }) => regression.firstBad.startedAt).sort()[0] ?? "",
    state: own[0]?.recoveredAt ? "recovered" : "open",
    confirmed: own.some(({ confirmedAt }) => confirmedAt !== null),
    regressions: own.map(({ regression }) => regression),
  }));
}

export const replay = (lines: Line[]): Item[] => itemsOf(regressionsIn(judged(lines)));
