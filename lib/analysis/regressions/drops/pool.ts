/** Turns one metric of several cases into one series. */
import { betterDirection, runValue } from "@/lib/analysis/regressions/detector/headline";
import { LEVEL_RUNS, logOf, RUNS_TO_SETTLE } from "@/lib/analysis/regressions/detector/levels";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { median } from "@/lib/util/statistics";
import { compareText } from "@/lib/util/text";
import type { Track } from "./nights";

/** A night on which fewer than this share of the cases ran says too little of them all. */
const LEAST_SHARE = 1 / 3;

/** 1 where a rise is a loss, and −1 where a fall is. */
export const signOf = (metric: string): number => (betterDirection({ score: null }, metric) === "higher" ? -1 : 1);

/** A row for each night, oldest first, with the runs of each track. */
export type Grid = { at: string; cells: (HistoryRun[] | undefined)[] }[];

export function gridOf(tracks: Track[]): Grid {
  const nights = new Map<string, Grid[number] & { ran: number }>();
  for (const [index, track] of tracks.entries())
    for (const [key, runs] of track.nights) {
      const at = runs[0]?.position ?? "";
      const night = nights.get(key) ?? { at, cells: new Array(tracks.length).fill(undefined), ran: 0 };
      nights.set(key, night);
      if (at < night.at) night.at = at;
      night.cells[index] = runs;
      night.ran++;
    }
  return [...nights.values()]
    .filter(({ ran }) => ran >= LEAST_SHARE * tracks.length)
    .sort((a, b) => compareText(a.at, b.at));
}

export class Pool {
  readonly nights: Grid = [];
  /** On each night, how much worse the median case was than its own level, as a difference of logs. */
  readonly losses: number[] = [];
  private readonly logs: number[][] = [];
  private readonly sign: number;

  /** Each case is measured from its reference, or else from where it stood before the last few nights. */
  constructor(grid: Grid, metric: string, references?: number[]) {
    const sign = signOf(metric);
    this.sign = sign;
    const logIn = (run: HistoryRun): number => sign * logOf(runValue(run, metric) ?? Number.NaN);
    // Nearly every case runs once a night, and then there are no repeats to take the median of.
    const logOn = (runs: HistoryRun[] = []): number => (runs[0] && !runs[1] ? logIn(runs[0]) : median(runs.map(logIn)));
    const all = grid.map(({ cells }) => cells.map(logOn));
    const earlier = all.slice(-LEVEL_RUNS - RUNS_TO_SETTLE, -RUNS_TO_SETTLE);
    const levels =
      references?.map((reference) => sign * logOf(reference)) ??
      (all[0] ?? []).map((_, index) => median(earlier.map((logs) => logs[index] ?? Number.NaN)));
    for (const [at, night] of grid.entries()) {
      const logs = all[at] ?? [];
      const loss = median(logs.map((log, index) => log - (levels[index] ?? Number.NaN)));
      if (Number.isNaN(loss)) continue;
      this.nights.push(night);
      this.logs.push(logs);
      this.losses.push(loss);
    }
  }

  /** One case's median over some of the nights, in the metric's unit. NaN if it ran on none of them. */
  valueOf(index: number, from: number, to?: number): number {
    return Math.exp(this.sign * median(this.logs.slice(from, to).map((logs) => logs[index] ?? Number.NaN)));
  }

  /** The index of the first night that began at this position or later. */
  indexOf(position: string): number {
    const index = this.nights.findIndex(({ at }) => at >= position);
    return index < 0 ? this.nights.length : index;
  }
}
