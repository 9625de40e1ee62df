import { metricInfo, SCORE_KEY, statRank } from "@/lib/domain/runs/metrics";

/** Both are differences of natural logs, which for small values read as fractions. */
export interface Tolerance {
  /** The run-to-run deviation assumed until a case or its peers show their own. */
  spread: number;
  /** The smallest change worth an alarm, however quiet the case. */
  leastEffect: number;
}

const RATE: Tolerance = { spread: 0.004, leastEffect: 0.022 };
const PACE: Tolerance = { spread: 0.004, leastEffect: 0.025 };
const PACE_TAIL: Tolerance = { spread: 0.02, leastEffect: 0.14 };
const WAIT: Tolerance = { spread: 0.02, leastEffect: 0.2 };
const WAIT_TAIL: Tolerance = { spread: 0.04, leastEffect: 0.3 };
const SCORE: Tolerance = { spread: 0.005, leastEffect: 0.005 };

/** Queueing and scheduling decide these, so they jump between nights where decode speed does not. */
const WAITS = ["ttft", "startup_time"];

export function toleranceOf(metric: string): Tolerance {
  if (metric === SCORE_KEY) return SCORE;
  const { family, stat, better } = metricInfo(metric);
  const isTail = stat !== null && stat !== "mean" && Math.abs(statRank(stat) - 50) > 25;
  if (WAITS.includes(family)) return isTail ? WAIT_TAIL : WAIT;
  if (isTail) return PACE_TAIL;
  return better === "higher" ? RATE : PACE;
}
