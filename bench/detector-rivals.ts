/** The rules that the detector is measured beside. Each judges every case and headline metric alone. */
import { execFileSync } from "node:child_process";
import path from "node:path";
import { headlineMetrics } from "@/lib/analysis/regressions/detector/headline";
import { caseKey, type Line } from "@/lib/analysis/regressions/detector/testing/replay";
import { signOf } from "@/lib/analysis/regressions/drops/pool";
import { groupBy } from "@/lib/util/collections";
import { environmentWith } from "./python";

export const OTAVA_VERSION = "0.8.0";

export interface Trial {
  lines: Line[];
  /** When the night before the last three began. An alarm that began earlier does not count. */
  from: string;
}

function seriesIn({ lines, from }: Trial): { metric: string; values: number[]; first: number }[] {
  return [...groupBy(lines, caseKey).values()].flatMap((runs) =>
    headlineMetrics({ metrics: runs.at(-1)?.metrics ?? {}, score: null, requests: null }).map((metric) => {
      const own = runs.filter(({ metrics }) => metric in metrics);
      const first = own.filter(({ startedAt }) => startedAt < from).length;
      return { metric, values: own.map(({ metrics }) => metrics[metric] ?? 0), first };
    }),
  );
}

/** A run is 5% worse than the one before it, and the latest still is. */
export function byFivePercent(trials: Trial[]): boolean[] {
  return trials.map((trial) =>
    seriesIn(trial).some(({ metric, values, first }) =>
      values.some((value, at) => {
        const isWorse = (later = value): boolean => signOf(metric) * (later / (values[at - 1] ?? later) - 1) > 0.05;
        return at >= first && isWorse() && isWorse(values.at(-1));
      }),
    ),
  );
}

/** A series' last change point is for the worse. */
export function byOtava(trials: Trial[]): boolean[] {
  const series = trials.map(seriesIn);
  const input = JSON.stringify(series.flat().map(({ values }) => values));
  const python = path.join(environmentWith("apache-otava", OTAVA_VERSION), "python");
  const output = execFileSync(python, ["-W", "ignore", "bench/change_points.py"], { input, maxBuffer: 2 ** 28 });
  const found: [index: number, change: number][][] = JSON.parse(output.toString());
  return series.map((own) => {
    const points = found.splice(0, own.length);
    return own.some(({ metric, first }, at) => {
      const [index, change] = points[at]?.at(-1) ?? [-1, 0];
      return index >= first && signOf(metric) * change > 0;
    });
  });
}
