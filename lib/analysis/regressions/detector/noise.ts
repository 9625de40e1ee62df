import { clamp, sumBy } from "es-toolkit";
import type { HistoryRun, Noise, PeerNoise } from "@/lib/domain/regressions/judgement";
import { median } from "@/lib/util/statistics";
import { readingsOf } from "./headline";
import { levelStarts, logOf, splitAt } from "./levels";
import { type Tolerance, toleranceOf } from "./tolerances";

/** With this many runs a case's own noise is known well enough, and its peers are not asked. */
export const SELF_SUFFICIENT_RUNS = 8;

/** Fewer runs cannot tell noise from a change. */
const LEAST_RUNS = 3;

/** A case that has shown nothing of its own noise is taken to be at least this much noisier than the usual one. */
const CAUTION = 2.5;

/** The prior counts for as much as this many of the case's own runs. */
const PRIOR_WORTH_IN_RUNS = 3;

/** Peers count for as much as the default once they have shown this many steps. */
const DEFAULT_WORTH_IN_STEPS = 10;

/** Turns a median absolute deviation into a standard deviation, for normal noise. */
const MAD_TO_DEVIATION = 1.4826;

const GAP_DEVIATIONS = 2.5;
const OUTLIER_DEVIATIONS = 6;

/** A few runs can agree by chance, so an outlier among n runs must also be this many least effects away, over n. */
const OUTLIER_EFFECTS = 12;

/** Further than this many least effects, a value that recurs is a recurring fault and not a second mode. */
const MODE_EFFECTS = 4;

const JUMP_MARGIN = 2;

/** The floor starts to come down after this many runs, and has halved at twice as many. */
const RUNS_AT_FIRST_FLOOR = 6;

export const stepsOf = (logs: number[]): number[] => logs.slice(1).map((log, at) => Math.abs(log - (logs[at] ?? log)));

/** A step holds the noise of two runs. Its median is blind to level shifts. */
export function spreadOfSteps(steps: number[]): number {
  return (MAD_TO_DEVIATION * median(steps)) / Math.SQRT2;
}

/** Good enough to tell outliers and shifts from noise. An outlier fools the steps, and a shift the deviations. */
function roughSpread(logs: number[], least: number): number {
  const bySteps = spreadOfSteps(stepsOf(logs));
  if (bySteps <= least) return least;
  const centre = median(logs);
  const deviations = logs.map((log) => Math.abs(log - centre));
  return clamp(MAD_TO_DEVIATION * median(deviations), least, bySteps);
}

function priorSpread(usual: number, peer: PeerNoise[string] | undefined): number {
  if (!peer) return usual;
  const weight = peer.steps / (peer.steps + DEFAULT_WORTH_IN_STEPS);
  // Peers that repeat one value say little, and neither do peers that run so seldom that every step is a real change.
  const believable = Math.min(Math.max(peer.spread, usual / 4), usual * 10);
  return usual ** (1 - weight) * believable ** weight;
}

/** How far from a level a run must lie to count toward a new one. */
export function levelGap({ spread, floor }: { spread: number; floor: number }): number {
  return Math.max(floor, GAP_DEVIATIONS * spread);
}

/**
 * Nightlies often flip between two modes, as when they land on different nodes. So a far value is noise, not an
 * outlier, once it has come back on a separate occasion.
 */
function withoutOutliers(level: number[], outlierGap: number, { leastEffect }: Tolerance): number[] {
  // Most levels have none, which their range shows without a sort.
  if (Math.max(...level) - Math.min(...level) <= outlierGap) return level;
  const centre = median(level);
  return level.filter((log, at) => {
    const distance = Math.abs(log - centre);
    if (distance <= outlierGap) return true;
    const isTwin = (other: number, index: number): boolean =>
      Math.abs(index - at) > 1 && Math.abs(other - log) < distance / 4;
    return distance < MODE_EFFECTS * leastEffect && level.some(isTwin);
  });
}

/** The pooled deviation within levels, outliers aside, shrunk toward `prior`. */
function ownSpread(logs: number[], prior: number, tolerance: Tolerance): number {
  const rough = roughSpread(logs, prior);
  const outlierGap = Math.max(OUTLIER_DEVIATIONS * rough, (OUTLIER_EFFECTS * tolerance.leastEffect) / logs.length);
  const gap = Math.max(levelGap({ spread: rough, floor: tolerance.leastEffect }), outlierGap / 2);
  const starts = levelStarts(logs, () => gap);
  let squares = PRIOR_WORTH_IN_RUNS * prior ** 2;
  let freedom = PRIOR_WORTH_IN_RUNS;
  for (const level of splitAt(logs, starts)) {
    const kept = withoutOutliers(level, outlierGap, tolerance);
    const mean = sumBy(kept, (log) => log) / kept.length;
    squares += sumBy(kept, (log) => (log - mean) ** 2);
    freedom += Math.max(0, kept.length - 1);
  }
  return Math.sqrt(squares / freedom);
}

/**
 * Latencies jump further than their deviation suggests, so a case starts with a high floor. That comes down as its
 * history grows, but stays clear of the largest jump that it has made from one run to the next.
 */
function floorOf(logs: number[], { leastEffect, leastInOneRun }: Tolerance): number {
  if (leastInOneRun >= leastEffect) return leastInOneRun;
  const largest = Math.max(0, ...stepsOf(logs));
  const learned = Math.max(JUMP_MARGIN * largest, (leastEffect * RUNS_AT_FIRST_FLOOR) / logs.length);
  return Math.max(leastInOneRun, Math.min(leastEffect, learned));
}

/** The noise of a metric's values, which are oldest first. */
export function noiseOf(
  values: number[],
  metric: string,
  peers: PeerNoise | null,
  leastChanges?: Record<string, number>,
): Required<Noise> {
  const tolerance = toleranceOf(metric, leastChanges);
  const isShort = values.length < SELF_SUFFICIENT_RUNS;
  const peer = isShort && peers && Object.hasOwn(peers, metric) ? peers[metric] : undefined;
  const prior = priorSpread(tolerance.spread, peer);
  const logs = values.filter((value) => value > 0).map(logOf);
  const spread =
    logs.length < LEAST_RUNS ? Math.max(prior, CAUTION * tolerance.spread) : ownSpread(logs, prior, tolerance);
  return { spread, floor: floorOf(logs, tolerance), leansOn: isShort ? (peer ? "peers" : "default") : null };
}

/** `earlier` is the runs of the run's reference. */
export function noiseIn(earlier: HistoryRun[], run: HistoryRun, metric: string): Required<Noise> {
  const values = readingsOf(earlier, metric, run).map((reading) => reading.value);
  return noiseOf(values, metric, values.length > 0 ? run.peerNoise : null, run.judgedWith?.leastChanges);
}
