import { median } from "@/lib/util/statistics";
import type { Reading } from "./headline";
import { LEVEL_RUNS, levelStarts, logOf, splitAt } from "./levels";
import { changeOf } from "./margin";
import { levelGap, noiseOf } from "./noise";

/** Noise is measured for this many runs at a time, with as many on either side, since it changes over the months. */
const NOISE_BLOCK = 10;

export interface ChangePoint {
  /** The first run of the new level. */
  runId: string;
  change: number;
}

/** The lasting shifts in comparable readings, oldest first. Unlike a judgement, this has hindsight. */
export function changePointsOf(readings: Reading[], metric: string): ChangePoint[] {
  const values = readings.map((reading) => reading.value);
  const gaps = Array.from({ length: Math.ceil(values.length / NOISE_BLOCK) }, (_, block) => {
    const around = values.slice(Math.max(0, block - 1) * NOISE_BLOCK, (block + 2) * NOISE_BLOCK);
    return levelGap(noiseOf(around, metric, null, readings[0]?.run.judgedWith?.leastChanges));
  });
  const gapAt = (index: number): number => gaps[Math.floor(index / NOISE_BLOCK)] ?? Number.POSITIVE_INFINITY;
  const starts = levelStarts(values.map(logOf), gapAt);
  const levels = splitAt(values, starts);
  return starts.slice(1).flatMap((start, index) => {
    const before = median(levels[index]?.slice(-LEVEL_RUNS) ?? []);
    const after = median(levels[index + 1]?.slice(0, LEVEL_RUNS) ?? []);
    const change = changeOf(after, before);
    const first = readings[start];
    const lasted = Math.abs(logOf(after) - logOf(before)) > gapAt(start);
    return first && change !== null && lasted ? [{ runId: first.run.id, change }] : [];
  });
}
