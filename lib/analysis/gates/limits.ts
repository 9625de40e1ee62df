import { uniq } from "es-toolkit";
import { nearestMetric, ownFieldMeant } from "@/lib/domain/gates/limit-names";
import { breaches, describeStanding, limitedValue, limitsOf, type MetricLimit } from "@/lib/domain/gates/metric-limits";
import { metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import { listInWords } from "@/lib/util/text";
import { chooseScore } from "./choose-score";
import type { GateInput, GateResult, Ungated } from "./gate";

type Check = NonNullable<GateResult>;

const MOST_TOLD = 5;

function adviceOnAbsent({ metrics, gpus }: Ungated, { side, metric }: MetricLimit): string {
  const present = Object.keys(metrics).sort();
  const [field, nearest] = [ownFieldMeant(side, metric), nearestMetric(metric, present)];
  if (field) return `. The field for that is ${field}`;
  if (gpus === null && metric === `${nearest}_per_gpu`) return `, only ${nearest}. Give gpus`;
  if (nearest) return `. The nearest that it has is ${nearest}`;
  const families = uniq(present.map((key) => metricInfo(key).family));
  return families.length > 0 ? `, only ${listInWords(families, 6)}` : "";
}

function check(run: Ungated, asked: MetricLimit): Check {
  const { side, metric, limit } = asked;
  const gated = chooseScore(run.scores, run.accuracyMetric, "final");
  const value = limitedValue({ metrics: run.metrics, gatedScore: gated.score }, metric);
  if (value === null) {
    const advice = metric === SCORE_KEY ? `. ${gated.problem}` : adviceOnAbsent(run, asked);
    return { status: "unknown", limit, reason: `${side}.${metric} is set, but the run has no ${metric}${advice}` };
  }
  return { status: breaches(value, asked) ? "fail" : "pass", value, limit, reason: describeStanding(value, asked) };
}

/** The gate's value and limit are those of the first check that it names. */
export function limitsGate({ run }: GateInput): GateResult {
  const checks = limitsOf(run).map((limit) => check(run, limit));
  for (const status of ["fail", "unknown", "pass"] as const) {
    const alike = checks.filter((each) => each.status === status);
    if (!alike[0]) continue;
    const reasons = alike.slice(0, MOST_TOLD).map(({ reason }) => reason);
    const more = alike.length > MOST_TOLD ? [`The same goes for ${alike.length - MOST_TOLD} more`] : [];
    return { ...alike[0], reason: [...reasons, ...more].join(". ") };
  }
  return null;
}
