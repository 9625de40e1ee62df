import { HEADLINE_KEYS } from "@/lib/domain/regressions/headline-metrics";
import type { HistoryRun, Judgement, KnownNoise, Noise } from "@/lib/domain/regressions/judgement";
import { isPresent } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";
import { explainJudged, explainNoHistory, shortenedClause, whyNoHistory } from "./explanation";
import { betterDirection, headlineMetrics, readingsOf, runValue } from "./headline";
import { LEVEL_RUNS, levelStarts, logOf } from "./levels";
import { changeOf, marginOf, statusOf } from "./margin";
import { levelGap, noiseIn, noiseOf, SELF_SUFFICIENT_RUNS } from "./noise";
import { type Reference, referenceOf } from "./reference";

function noHistory(metric: string, value: number, why: string): Judgement {
  const explanation = explainNoHistory(metric, value, why);
  return { metric, status: "unjudged", value, reference: null, change: null, limit: null, basis: 0, explanation };
}

/** Null when the run lacks the metric. `known` is its noise, if that has been worked out. */
export function judgeAgainst(
  run: HistoryRun,
  earlier: Reference,
  metric: string,
  known?: Required<Noise>,
): Judgement | null {
  const value = runValue(run, metric);
  if (value === null) return null;
  const better = betterDirection(run, metric);
  if (!better) return noHistory(metric, value, "neither higher nor lower is better");
  if (earlier.cutDown) return noHistory(metric, value, shortenedClause(earlier.cutDown));
  const readings = readingsOf(earlier.runs, metric, run);
  if (readings.length === 0) return noHistory(metric, value, whyNoHistory(run, metric, earlier));

  const values = readings.map((reading) => reading.value);
  const noise = known ?? noiseOf(values, metric, run.peerNoise, run.judgedWith?.leastChanges);
  const gap = levelGap(noise);
  const base = readings.slice(levelStarts(values.map(logOf), () => gap).at(-1)).slice(-LEVEL_RUNS);
  const reference = median(base.map((reading) => reading.value));
  const change = changeOf(value, reference);
  if (change === null) return noHistory(metric, value, "its reference is not above zero");

  const { limit, usesStandardError } = marginOf({ metric, better, reference, base, head: [{ run, value }] }, noise);
  const finding = { metric, value, reference, change, limit, basis: readings.length };
  const explanation = explainJudged(finding, usesStandardError ? "standardError" : noise.leansOn);
  return Object.assign(finding, { status: statusOf(change, limit, better), explanation });
}

/** `history` is any runs of the run's case, in any order. Null when the run lacks the metric. */
export function judgeMetric(run: HistoryRun, history: HistoryRun[], metric: string): Judgement | null {
  return judgeAgainst(run, referenceOf(run, history), metric);
}

export interface RunJudgement {
  judgements: Judgement[];
  cutDown: string | null;
  /** Whether `run.peerNoise` can affect the judgements, and so is worth looking up. */
  leansOnPeers: boolean;
  noise: KnownNoise;
}

/** Judges every headline metric. `history` is any runs of the run's case, in any order. */
export function judgeRun(run: HistoryRun, history: HistoryRun[]): RunJudgement {
  const earlier = referenceOf(run, history);
  const measured = HEADLINE_KEYS.filter((metric) => runValue(run, metric) !== null);
  const noise = Object.fromEntries(measured.map((metric) => [metric, noiseIn(earlier.runs, run, metric)]));
  const judgements = headlineMetrics(run)
    .map((metric) => judgeAgainst(run, earlier, metric, noise[metric]))
    .filter(isPresent);
  const leansOnPeers = judgements.some(({ basis }) => basis > 0 && basis < SELF_SUFFICIENT_RUNS);
  return { judgements, cutDown: earlier.cutDown, leansOnPeers, noise };
}
