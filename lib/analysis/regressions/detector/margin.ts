import { sumBy } from "es-toolkit";
import type { HistoryRun, Noise } from "@/lib/domain/regressions/judgement";
import { type Better, SCORE_KEY } from "@/lib/domain/runs/metrics";
import { isPresent } from "@/lib/util/collections";
import { toleranceOf } from "./tolerances";

const DEVIATIONS = 3.2;

/** Fewer than for performance: a standard error is known, not estimated, and each run asks the same questions. */
const STANDARD_ERRORS = 2.5;

/** Keeps a total loss a regression, however noisy the case. */
const WIDEST_LOSS = 0.9;

export interface Margin {
  /** A positive fraction of the reference. */
  limit: number;
  /** Whether the scores' standard errors went into it. */
  usesStandardError: boolean;
}

interface Reading {
  run: Pick<HistoryRun, "score">;
  value: number;
}

export interface Sides {
  metric: string;
  better: Better | null;
  reference: number;
  base: Reading[];
  head: Reading[];
}

/** The variance of a median of `count` values, as a share of one value's. Up to two values, it is their mean. */
export function medianShare(count: number): number {
  return (count <= 2 ? 1 : 1.4) / count;
}

function standardError({ run: { score }, value }: Reading): number | null {
  if (score?.stderr) return score.stderr;
  if (!score?.samples || value < 0 || value > 1) return null;
  // Two successes and two failures are added, so that a perfect score on a few samples is not taken as certain.
  const share = (value * score.samples + 2) / (score.samples + 4);
  return Math.sqrt((share * (1 - share)) / score.samples);
}

function scoreVariance(readings: Reading[]): number | null {
  const errors = readings.map(standardError).filter(isPresent);
  return errors.length === 0 ? null : sumBy(errors, (error) => error ** 2) / errors.length;
}

function samplingLimit({ metric, reference, base, head }: Sides): number | null {
  if (metric !== SCORE_KEY || reference <= 0) return null;
  const [ofBase, ofHead] = [scoreVariance(base), scoreVariance(head)];
  const either = ofBase ?? ofHead;
  if (either === null) return null;
  const variance = either * medianShare(base.length) + (ofHead ?? either) * medianShare(head.length);
  return (STANDARD_ERRORS * Math.sqrt(variance)) / reference;
}

/** How far the median of `head` may lie from `reference`, the median of `base`, by chance. */
export function marginOf(sides: Sides, noise: Noise): Margin {
  const floor = noise.floor ?? toleranceOf(sides.metric).leastEffect;
  const sampling = samplingLimit(sides);
  const error = noise.spread * Math.sqrt(medianShare(sides.base.length) + medianShare(sides.head.length));
  // A standard error is better evidence than a short history, but a long one can show noise beyond it.
  const width = Math.max(floor, sampling !== null && noise.leansOn ? 0 : DEVIATIONS * error);
  const limit = Math.max(sides.better === "higher" ? -Math.expm1(-width) : Math.expm1(width), sampling ?? 0);
  return {
    limit: sides.better === "higher" ? Math.min(limit, WIDEST_LOSS) : limit,
    usesStandardError: sampling !== null,
  };
}

/** Null when the reference gives no scale to measure a change by. */
export function changeOf(value: number, reference: number): number | null {
  if (value === reference) return 0;
  const change = value / reference - 1;
  return reference > 0 && Number.isFinite(change) ? change : null;
}

export function statusOf(change: number, limit: number, better: Better): "regressed" | "improved" | "steady" {
  if (Math.abs(change) <= limit) return "steady";
  return change > 0 === (better === "higher") ? "improved" : "regressed";
}
