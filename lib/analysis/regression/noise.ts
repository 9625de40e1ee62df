import { sumOf } from "@/lib/domain/collections";
import type { PeerNoise } from "@/lib/domain/judgement";
import { median } from "@/lib/domain/statistics";
import { levelStarts, logOf, splitAt } from "./levels";
import { type Tolerance, toleranceOf } from "./tolerances";

export const T = { w: 1, wild: 6, floor: 12, gap: 2.5, k: 3.2, kk: 4 };

/** With this many runs a case's own noise is known well enough, and its peers are not asked. */
export const SELF_SUFFICIENT_RUNS = 8;

/** Peers count for as much as the default once they have shown this many steps. */
const DEFAULT_WORTH_IN_STEPS = 10;

/** Turns a median absolute deviation into a standard deviation, for normal noise. */
const MAD_TO_DEVIATION = 1.4826;

export interface Noise {
  /** The run-to-run standard deviation of log values. */
  spread: number;
  /** How many independent deviations of the case's own went into it. */
  freedom: number;
  /** What makes up for a short history. */
  leansOn: "peers" | "default" | null;
}

export function stepsOf(logs: number[]): number[] {
  return logs.slice(1).map((log, at) => Math.abs(log - (logs[at] ?? log)));
}

/** A step holds the noise of two runs. Its median is blind to level shifts. */
export function spreadOfSteps(steps: number[]): number {
  return (MAD_TO_DEVIATION * median(steps)) / Math.SQRT2;
}

function deviationsOf(logs: number[]): number[] {
  const centre = median(logs);
  return logs.map((log) => Math.abs(log - centre));
}

/** Good enough to tell outliers and shifts from noise. An outlier fools the steps, a shift the deviations. */
function roughSpread(logs: number[]): number {
  if (logs.length < 3) return 0;
  return Math.min(spreadOfSteps(stepsOf(logs)), MAD_TO_DEVIATION * median(deviationsOf(logs)));
}

function priorSpread(usual: number, peer: PeerNoise[string] | undefined): number {
  if (!peer) return usual;
  const weight = peer.steps / (peer.steps + DEFAULT_WORTH_IN_STEPS);
  // Averaged as logs, so that a few wild steps cannot blind a case; the floor keeps identical values from giving 0.
  return usual ** (1 - weight) * Math.max(peer.spread, usual / 4) ** weight;
}

/** How far from a level a run must lie to count toward a new one. */
export function levelGap(spread: number, { leastEffect }: Tolerance): number {
  return Math.max(leastEffect, T.gap * spread);
}

/** The noise of a metric's values, oldest first: their scatter within levels, outliers aside, shrunk toward a prior. */
export function noiseOf(values: number[], metric: string, peers: PeerNoise | null): Noise {
  const tolerance = toleranceOf(metric);
  const isShort = values.length < SELF_SUFFICIENT_RUNS;
  const peer = isShort && peers && Object.hasOwn(peers, metric) ? peers[metric] : undefined;
  const prior = priorSpread(tolerance.spread, peer);

  const logs = values.filter((value) => value > 0).map(logOf);
  const rough = Math.max(prior, roughSpread(logs));
  // A few runs can agree by chance, so it takes more to call one of them wild.
  const wild = Math.max(T.wild * rough, (T.floor * tolerance.leastEffect) / logs.length);
  const gap = Math.max(levelGap(rough, tolerance), wild / 2);
  let squares = 0;
  let freedom = 0;
  for (const level of splitAt(
    logs,
    levelStarts(logs, () => gap),
  )) {
    const centre = median(level);
    const tame = level.filter((log) => Math.abs(log - centre) <= wild);
    const mean = sumOf(tame, (log) => log) / tame.length;
    squares += sumOf(tame, (log) => (log - mean) ** 2);
    freedom += Math.max(0, tame.length - 1);
  }
  const spread = Math.sqrt((T.w * prior ** 2 + squares) / (T.w + freedom));
  return { spread, freedom, leansOn: !isShort ? null : peer ? "peers" : "default" };
}
