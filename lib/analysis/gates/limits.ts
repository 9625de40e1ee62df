import { formatMetricApart } from "@/lib/domain/display";
import { metricInfo, metricValue, SCORE_KEY } from "@/lib/domain/metrics";
import { chooseScore } from "./choose-score";
import { type GateInput, type GateResult, isAbove } from "./gate";

type Check = NonNullable<GateResult>;

function check({ run }: GateInput, side: "max" | "min", key: string, limit: number): Check {
  const { label, unit } = metricInfo(key);
  const value =
    key === SCORE_KEY
      ? (chooseScore(run.scores, run.accuracyMetric, "final").score?.value ?? null)
      : metricValue(run.metrics, key);
  if (value === null) return { status: "unknown", limit, reason: `${side}.${key} is set, but the run has no ${key}` };
  const failed = side === "max" ? isAbove(value, limit) : isAbove(limit, value);
  const [measured, allowed] = formatMetricApart(value, limit, unit);
  const standing = failed ? (side === "max" ? "above" : "below") : side === "max" ? "within" : "which meets";
  const reason = `${label} is ${measured}, ${standing} the ${side === "max" ? "limit" : "minimum"} of ${allowed}`;
  return { status: failed ? "fail" : "pass", value, limit, reason };
}

/** The gate's value and limit are those of the first check that it names. */
export function limitsGate(input: GateInput): GateResult {
  const checks = (["max", "min"] as const).flatMap((side) =>
    Object.entries(input.run[side])
      .sort()
      .map(([key, limit]) => check(input, side, key, limit)),
  );
  for (const status of ["fail", "unknown", "pass"] as const) {
    const told = checks.filter((each) => each.status === status);
    if (told[0]) return { ...told[0], reason: told.map(({ reason }) => reason).join(". ") };
  }
  return null;
}
