import { median } from "@/lib/util/statistics";

/** This many runs in a row make a new level. Fewer are a blip. */
export const RUNS_TO_SETTLE = 3;

/** A level is read from at most this many runs, so that it follows changes too small to count as a shift. */
export const LEVEL_RUNS = 10;

/** Zero has no log, but is still a level that a series can fall to. */
export function logOf(value: number): number {
  return Math.log(Math.max(value, Number.MIN_VALUE));
}

/** Whether the log at `at` is within the gap of over half of those before it, and so of their median. It spares a sort. */
function isNearMost(logs: number[], from: number, at: number, gap: number): boolean {
  let near = 0;
  for (let other = from; other < at; other++)
    if (Math.abs((logs[other] as number) - (logs[at] as number)) <= gap) near++;
  return near > (at - from) / 2;
}

/**
 * Where each level of a series of logs starts; the first starts at 0. A level ends when enough runs in a row lie
 * further than `gapAt` from it, on one side.
 */
export function levelStarts(logs: number[], gapAt: (index: number) => number): number[] {
  const starts = [0];
  let start = 0;
  for (let at = RUNS_TO_SETTLE; at + RUNS_TO_SETTLE <= logs.length; at++) {
    if (at - start < RUNS_TO_SETTLE) continue;
    const from = Math.max(start, at - LEVEL_RUNS);
    const gap = gapAt(at);
    if (isNearMost(logs, from, at, gap)) continue;
    const level = median(logs.slice(from, at));
    const next = logs.slice(at, at + RUNS_TO_SETTLE);
    if (Math.max(Math.min(...next) - level, level - Math.max(...next)) <= gap) continue;
    // Noise can keep the first runs of a new level inside the gap.
    const newLevel = median(next);
    const isNew = (log = level): boolean => Math.abs(log - newLevel) < Math.abs(log - level);
    let first = at;
    while (first > start + 2 && isNew(logs[first - 1])) first--;
    start = first;
    starts.push(start);
  }
  return starts;
}

export function splitAt<T>(items: T[], starts: number[]): T[][] {
  return starts.map((start, index) => items.slice(start, starts[index + 1]));
}
