/** The cases of a comparison that its two charts rank, most telling first. */

import { pick } from "es-toolkit";
import { isAbove } from "@/lib/analysis/gates/gate";
import type { ComparedCase } from "@/lib/domain/release/comparison";
import { excessOf, mostMoved } from "@/lib/domain/release/comparison-terms";
import type { ChartedCase, ChartedChange, ChartedScore } from "@/lib/domain/release/review";
import { metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import { groupBy } from "@/lib/util/collections";

export function charted(of: ComparedCase): ChartedCase {
  return { ...pick(of, ["key", "title", "hardware", "detail", "cutDown"]), runId: of.headRunIds[0] ?? null };
}

export function changesOf(cases: ComparedCase[], metric?: string): ChartedChange[] {
  const isRegression = ({ status }: ChartedChange): number => Number(status === "regressed");
  return cases
    .flatMap((of): ChartedChange[] => {
      const moved = metric ? of.metrics.find((each) => each.metric === metric) : mostMoved(of);
      if (!moved || moved.change === null) return [];
      // A score can be one where lower is better, and then only its status tells.
      const isWorse =
        moved.status === "steady"
          ? moved.change > 0 === (metricInfo(moved.metric).better === "lower")
          : moved.status === "regressed";
      return [{ ...moved, of: charted(of), excess: excessOf(moved) * (isWorse ? -1 : 1) }];
    })
    .sort((a, b) => isRegression(b) - isRegression(a) || Math.abs(b.excess) - Math.abs(a.excess));
}

export function scoresOf(cases: ComparedCase[]): ChartedScore[] {
  const scored = cases.filter(({ accuracy }) => accuracy !== null);
  // The points of a sweep share one eval, which is drawn once.
  const evals = groupBy(scored, (of) => JSON.stringify([of.title, of.hardware, of.accuracy, of.cutDown]));
  const isBad = ({ below, status }: ChartedScore): number => Number(below || status === "regressed");
  const marginOf = ({ head, threshold }: ChartedScore): number => head - (threshold ?? -1);
  return [...evals.values()]
    .flatMap(([of, ...others]): ChartedScore[] => {
      if (!of?.accuracy || of.accuracy.head > 1) return [];
      const { head, threshold } = of.accuracy;
      const status = of.metrics.find(({ metric }) => metric === SCORE_KEY)?.status ?? "steady";
      const below = threshold !== null && isAbove(threshold, head);
      return [{ ...of.accuracy, of: charted(of), cases: others.length + 1, status, below }];
    })
    .sort((a, b) => isBad(b) - isBad(a) || marginOf(a) - marginOf(b));
}
