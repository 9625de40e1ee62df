import { sortBy, uniqBy } from "es-toolkit";
import { marginOf } from "@/lib/analysis/regressions/detector/margin";
import { noiseOf } from "@/lib/analysis/regressions/detector/noise";
import { accuracyMetricOf } from "@/lib/domain/accuracy/score-name";
import type { ScoreChanges } from "@/lib/domain/run-comparison/run-comparison";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { Score } from "@/lib/domain/runs/run";
import { changesIn } from "./changes";
import type { Subject } from "./subject";

const Z_95 = 1.959964;

/** A score with no phase is the run's last word, as one from after the load is. */
const keyOf = (score: Score): string => `${score.phase === "before"} ${accuracyMetricOf(score)}`;

/** With no standard error, or one of zero from a perfect score, it is Wilson's interval for a share of the samples. */
function intervalOf({ value, stderr, samples }: Score): [number, number] | null {
  if (value === null) return null;
  const isShare = value >= 0 && value <= 1;
  if (stderr) {
    const [low, high] = [value - Z_95 * stderr, value + Z_95 * stderr];
    return isShare ? [Math.max(0, low), Math.min(1, high)] : [low, high];
  }
  if (!samples || !isShare) return null;
  const weight = Z_95 ** 2 / samples;
  const half = Math.sqrt(weight * value * (1 - value) + weight ** 2 / 4);
  return [
    Math.max(0, (value + weight / 2 - half) / (1 + weight)),
    Math.min(1, (value + weight / 2 + half) / (1 + weight)),
  ];
}

function limitBetween(base: Score, head: Score): number | null {
  const side = (score: Score) => [{ run: { score }, value: score.value ?? 0 }];
  const better = base.lowerIsBetter ? "lower" : "higher";
  const margin = marginOf(
    { metric: SCORE_KEY, better, reference: base.value ?? 0, base: side(base), head: side(head) },
    noiseOf([], SCORE_KEY, null),
  );
  return margin.usesStandardError ? margin.limit : null;
}

/** Every score that any of the runs has: the gated ones first, and a benchmark's subjects last. */
export function compareScores(runs: Subject[]): ScoreChanges[] {
  const scored = runs.map(({ scores }) => scores.filter(({ value }) => value !== null));
  const ofRuns = scored.map((scores) => new Map(scores.map((score) => [keyOf(score), score])));
  const gated = runs.flatMap(({ gatedScore }) => (gatedScore ? keyOf(gatedScore) : []));
  const all = sortBy(uniqBy(scored.flat(), keyOf), [
    (score) => (gated.includes(keyOf(score)) ? 0 : score.group ? 2 : 1),
  ]);
  return all.map((first) => {
    const own = ofRuns.map((scores) => scores.get(keyOf(first)));
    return {
      score: accuracyMetricOf(first),
      phase: own.find((score) => score?.phase)?.phase ?? null,
      group: first.group ?? null,
      ...changesIn(runs, {
        values: own.map((score) => score?.value ?? null),
        better: first.lowerIsBetter ? "lower" : "higher",
        leastEffect: 0,
        limitOf: (_run, at) => (own[0] && own[at] ? limitBetween(own[0], own[at]) : null),
      }),
      intervals: own.map((score) => (score ? intervalOf(score) : null)),
      samples: own.map((score) => score?.samples ?? null),
    };
  });
}
