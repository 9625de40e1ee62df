/** Fisher's exact test of two arms' failures, and what it means. */

import { sumBy } from "es-toolkit";
import { gammaln } from "simple-statistics";
import type { Fisher } from "@/lib/domain/experiments/experiments";
import { formatPercent, plural } from "@/lib/util/display";

export interface Tally {
  failed: number;
  passed: number;
}

const ALPHA = 0.05;
const MOST_TRIALS = 200;
/** Tables that are equally likely must not be told apart by rounding. */
const ROUNDING = 1e-7;
/** What a flaky failure is taken to be, where none was seen. */
const FLAKY_RATE = 0.2;

const sizeOf = ({ failed, passed }: Tally): number => failed + passed;
const rateOf = (tally: Tally): number => tally.failed / sizeOf(tally);
const logChoose = (n: number, k: number): number => gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1);

/** Whether chance remains a fair explanation. */
export function isChance(p: number): boolean {
  return p >= ALPHA - ROUNDING;
}

export function fisherExact(a: Tally, b: Tally): Pick<Fisher, "p" | "oneSided"> {
  const failures = a.failed + b.failed;
  const [least, most] = [Math.max(0, failures - sizeOf(b)), Math.min(failures, sizeOf(a))];
  const chance = (inA: number): number =>
    Math.exp(
      logChoose(sizeOf(a), inA) + logChoose(sizeOf(b), failures - inA) - logChoose(sizeOf(a) + sizeOf(b), failures),
    );
  const splits = Array.from({ length: most - least + 1 }, (_, at) => least + at);
  const shareOf = (counts: (inA: number) => boolean): number =>
    sumBy(splits.filter(counts), chance) / sumBy(splits, chance);
  return {
    p: shareOf((inA) => chance(inA) <= chance(a.failed) * (1 + ROUNDING)),
    oneSided: shareOf((inA) => (rateOf(a) >= rateOf(b) ? inA >= a.failed : inA <= a.failed)),
  };
}

/** The fewest trials an arm at which failure rates like these give a p under 0.05. */
export function trialsNeeded(a: Tally, b: Tally): number | null {
  const [low, high] = [Math.min(rateOf(a), rateOf(b)), Math.max(rateOf(a), rateOf(b))];
  const tally = (failed: number, size: number): Tally => ({ failed, passed: size - failed });
  for (let size = 1; low < high && size <= MOST_TRIALS; size++) {
    // Rounding toward each other, so that the rounding itself never makes the difference.
    const [fewer, more] = [Math.ceil(low * size - ROUNDING), Math.floor(high * size + ROUNDING)];
    if (more > fewer && !isChance(fisherExact(tally(fewer, size), tally(more, size)).p)) return size;
  }
  return null;
}

function meaningOf(a: Tally, b: Tally, p: number, needed: number | null): string[] {
  const size = Math.min(sizeOf(a), sizeOf(b));
  const ran = `${plural(size, "trial")} an arm`;
  if (a.failed + b.failed === 0) {
    const enough = Math.ceil(Math.log(ALPHA) / Math.log(1 - FLAKY_RATE));
    const missed = `A failure that strikes one run in five escapes ${ran} ${formatPercent((1 - FLAKY_RATE) ** size)} of the time.`;
    return [
      "No trial failed, so the arms cannot be told apart.",
      size < enough ? `${missed} It takes ${enough} to rule one out.` : missed,
    ];
  }
  if (a.passed + b.passed === 0) return ["Every trial failed, so the arms cannot be told apart."];
  const byChance = `If the arm made no difference, a split at least this uneven would come by chance ${formatPercent(p)} of the time.`;
  if (!isChance(p)) return [byChance, "That is rare enough to take the difference as real."];
  const more = needed
    ? `At these failure rates it takes ${needed} trials an arm to bring p under ${ALPHA}.`
    : `At these failure rates not even ${MOST_TRIALS} trials an arm would bring p under ${ALPHA}.`;
  return [byChance, `${ran} cannot prove the cause of a flaky failure. ${more}`];
}

/** Null unless each arm has a trial that passed or failed. */
export function fisherOf(a: Tally, b: Tally): Fisher | null {
  if (sizeOf(a) === 0 || sizeOf(b) === 0) return null;
  const [exact, needed] = [fisherExact(a, b), trialsNeeded(a, b)];
  return { ...exact, trialsNeeded: needed, meaning: meaningOf(a, b, exact.p, needed) };
}
