import { metricInfo, SCORE_KEY, statRank } from "@/lib/domain/runs/metrics";

/** All are differences of natural logs, which for small values read as fractions. */
export interface Tolerance {
  /** The run-to-run deviation assumed until a case or its peers show their own. */
  spread: number;
  /** The least limit of one run, until the case has shown that it is quieter. */
  leastEffect: number;
  /** The smallest change in one run that is worth an alarm, however quiet the case. */
  leastInOneRun: number;
  /** The same for a change that lasts across a sweep. */
  leastLasting: number;
  /** `leastLasting`, whatever the team has set. */
  usualLasting: number;
}

const RATE: Tolerance = {
  spread: 0.004,
  leastEffect: 0.022,
  leastInOneRun: 0.022,
  leastLasting: 0.015,
  usualLasting: 0.015,
};
const PACE: Tolerance = {
  spread: 0.004,
  leastEffect: 0.025,
  leastInOneRun: 0.025,
  leastLasting: 0.015,
  usualLasting: 0.015,
};
const PACE_TAIL: Tolerance = {
  spread: 0.02,
  leastEffect: 0.14,
  leastInOneRun: 0.08,
  leastLasting: 0.08,
  usualLasting: 0.08,
};
const WAIT: Tolerance = { spread: 0.02, leastEffect: 0.2, leastInOneRun: 0.07, leastLasting: 0.05, usualLasting: 0.05 };
const WAIT_TAIL: Tolerance = {
  spread: 0.04,
  leastEffect: 0.3,
  leastInOneRun: 0.14,
  leastLasting: 0.14,
  usualLasting: 0.14,
};
const SCORE: Tolerance = {
  spread: 0.005,
  leastEffect: 0.005,
  leastInOneRun: 0.005,
  leastLasting: 0.005,
  usualLasting: 0.005,
};

/** Queueing and scheduling decide these, so they jump between nights where decode speed does not. */
const WAITS = ["ttft", "startup_time"];

function usualToleranceOf(metric: string): Tolerance {
  if (metric === SCORE_KEY) return SCORE;
  const { family, stat, better } = metricInfo(metric);
  const isTail = stat !== null && stat !== "mean" && Math.abs(statRank(stat) - 50) > 25;
  if (WAITS.includes(family)) return isTail ? WAIT_TAIL : WAIT;
  if (isTail) return PACE_TAIL;
  return better === "higher" ? RATE : PACE;
}

/** `leastChanges` are the team's. One for a metric outranks one for its family, such as `ttft`. */
export function toleranceOf(metric: string, leastChanges: Record<string, number> = {}): Tolerance {
  const usual = usualToleranceOf(metric);
  const { family, better } = metricInfo(metric);
  const key = [metric, family].find((name) => Object.hasOwn(leastChanges, name));
  const change = key === undefined ? undefined : leastChanges[key];
  if (change === undefined) return usual;
  const least = better === "higher" ? -Math.log1p(-change) : Math.log1p(change);
  return { ...usual, leastInOneRun: least, leastLasting: least };
}
