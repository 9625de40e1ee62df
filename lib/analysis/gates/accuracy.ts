import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import type { Score } from "@/lib/domain/runs/run";
import { formatApart, formatCount, formatPercent, formatScore } from "@/lib/util/display";
import { chooseScore } from "./choose-score";
import { DEFAULT_LIMITS, type GateInput, type GateResult, isAbove } from "./gate";

function named({ task, filter }: Score): string {
  return filter && filter !== "none" ? `${scoreLabel(task)} (${filter})` : scoreLabel(task);
}

export function accuracyGate({ run }: GateInput): GateResult {
  const limit = run.accuracyThreshold;
  if (limit === null) return null;
  const { score, problem } = chooseScore(run.scores, run.accuracyMetric, "final");
  if (!score || score.value === null) return { status: "unknown", limit, reason: problem ?? "" };
  const { value } = score;
  if (score.lowerIsBetter || value > 1)
    return {
      status: "unknown",
      value,
      limit,
      reason: `${score.metric} is not a fraction where higher is better, so a threshold cannot judge it. Give accuracyMetric`,
    };
  const failed = isAbove(limit, value);
  const sample =
    score.limit === undefined ? "" : `, on a limited sample${score.samples ? ` of ${formatCount(score.samples)}` : ""}`;
  return {
    status: failed ? "fail" : "pass",
    value,
    limit,
    reason: `${named(score)} scored ${formatApart(value, limit, 3)}, ${failed ? "below" : "which meets"} the threshold of ${limit}${sample}`,
  };
}

export function accuracyDropGate({ run }: GateInput): GateResult {
  if (!run.scores.some((score) => score.phase === "before")) return null;
  const limit = run.maxAccuracyDrop ?? DEFAULT_LIMITS.maxAccuracyDrop;
  const [before, after] = [
    chooseScore(run.scores, run.accuracyMetric, "before"),
    chooseScore(run.scores, run.accuracyMetric, "after"),
  ];
  if (!before.score || !after.score) return { status: "unknown", limit, reason: before.problem ?? after.problem ?? "" };
  const [from, to] = [before.score.value ?? 0, after.score.value ?? 0];
  if (from <= 0)
    return {
      status: "unknown",
      limit,
      reason: `${named(before.score)} scored ${from} before the load, so there is no relative drop to measure`,
    };
  const value = ((from - to) / from) * (before.score.lowerIsBetter ? -1 : 1);
  const failed = isAbove(value, limit);
  const drop =
    value > 0
      ? `a drop of ${formatApart(value * 100, limit * 100, 1)}%, ${failed ? "above" : "within"} the limit of ${formatPercent(limit)}`
      : "no drop";
  return {
    status: failed ? "fail" : "pass",
    value,
    limit,
    reason: `${named(after.score)} went from ${formatScore(from)} before the load to ${formatScore(to)} after it: ${drop}`,
  };
}
