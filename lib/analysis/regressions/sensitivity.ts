/** The smallest loss that a case would show, nine times in ten. */
import { range } from "es-toolkit";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { LOSS_TO_CATCH, MOST_REPEATS } from "@/lib/domain/regressions/loss-to-catch";
import type { Sensitivity } from "@/lib/domain/regressions/trends";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { betterDirection, headlineMetrics, readingsOf } from "./detector/headline";
import { LEVEL_RUNS, logOf, RUNS_TO_SETTLE } from "./detector/levels";
import { marginOf } from "./detector/margin";
import { noiseOf } from "./detector/noise";
import { referenceOf } from "./detector/reference";
import { toleranceOf } from "./detector/tolerances";
import { barOf, errorOf, limitOf, nightlySpread } from "./drops/bar";
import { LEAST_NIGHTS_BEFORE } from "./drops/shapes";

/** A loss that just equals the limit is caught half of the time. With this many errors more, it is nine times in ten. */
const SPARE_ERRORS = 1.28;

/** `history` is the runs of a case that count, oldest first. It speaks of the next run like the latest. */
export function sensitivityOf(history: HistoryRun[], metric: string, casesInSweep: number): Sensitivity | null {
  const latest = history.at(-1);
  const better = latest && betterDirection(latest, metric);
  if (!latest || !better) return null;
  const next = { ...latest, id: "", position: `${latest.position}.` };
  const readings = readingsOf(referenceOf(next, history).runs, metric, latest);
  const last = readings.at(-1);
  if (!last || last.value <= 0) return null;
  const values = readings.map(({ value }) => value);
  const leastChanges = latest.judgedWith?.leastChanges;
  const noise = noiseOf(values, metric, latest.peerNoise, leastChanges);
  const sign = better === "higher" ? -1 : 1;
  const asLoss = (width: number): number => sign * Math.expm1(sign * width);
  const caught = (before: number, after: number): number => {
    const [base, head] = [before, after].map((count) => range(count).map(() => last));
    const sides = { metric, better, reference: last.value, base: base ?? [], head: head ?? [] };
    const width = sign * Math.log1p(sign * marginOf(sides, noise).limit);
    return asLoss(width + SPARE_ERRORS * errorOf(noise.spread, before, after));
  };
  const level = Math.min(values.length, LEVEL_RUNS);
  const bar = barOf(toleranceOf(metric, leastChanges), 1, Math.max(1, casesInSweep));
  const spread = nightlySpread(values.map(logOf), bar);
  const lasting = limitOf(spread, level, RUNS_TO_SETTLE, bar) + SPARE_ERRORS * errorOf(spread, level, RUNS_TO_SETTLE);
  const isFollowed = metric !== SCORE_KEY && headlineMetrics(latest).includes(metric) && level >= LEAST_NIGHTS_BEFORE;
  return {
    inOneRun: caught(level, 1),
    inThreeNights: isFollowed ? Math.min(asLoss(lasting), caught(level, 1)) : null,
    repeats: range(1, MOST_REPEATS + 1).find((count) => caught(count, count) <= LOSS_TO_CATCH) ?? null,
    floor: asLoss(noise.floor),
  };
}
