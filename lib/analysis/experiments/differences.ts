/** How the arms differ in speed and accuracy, and which of those differences can be told from chance. */

import { mean } from "simple-statistics";
import { betterDirection, headlineMetrics, measureAlike, runValue } from "@/lib/analysis/regressions/detector/headline";
import { marginOf } from "@/lib/analysis/regressions/detector/margin";
import type { MetricDifference } from "@/lib/domain/experiments/experiments";
import { HEADLINE_KEYS } from "@/lib/domain/regressions/headline-metrics";
import { ARMS } from "@/lib/domain/runs/arms";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { Gate } from "@/lib/domain/runs/run";
import { differenceOf, standsOutAmong } from "./interval";
import type { TrialRun } from "./validity";

/** Trials that agree to the last digit would otherwise prove any difference at all. */
const LEAST_CHANGE = 0.01;

/** A trial that fails only these has served its whole load. */
const JUDGED_AFTER_LOAD: Gate["name"][] = ["accuracy", "accuracy_drop", "limits"];

function servedItsLoad({ verdict, gates }: TrialRun): boolean {
  const failed = gates.filter(({ name, status }) => status === "fail" && name !== "outcome");
  return verdict !== "fail" || (failed.length > 0 && failed.every(({ name }) => JUDGED_AFTER_LOAD.includes(name)));
}

/** The numbers of a trial that crashed or was shortened are of another load than the rest. */
function areComparable(runs: TrialRun[]): boolean {
  return runs.every(servedItsLoad) && new Set(runs.map(({ cutDown }) => Boolean(cutDown))).size === 1;
}

export function differencesOf(runs: TrialRun[]): MetricDifference[] {
  const measured = runs.map((run) => ({
    arm: run.arm,
    metrics: run.metrics,
    score: run.gatedScore,
    requests: run.requests.planned ?? run.requests.ok,
  }));
  const headline = new Set(measured.flatMap(headlineMetrics));
  const compared = HEADLINE_KEYS.filter((metric) => headline.has(metric)).flatMap((metric) => {
    const having = measured.flatMap((run) => {
      const value = runValue(run, metric);
      return value === null ? [] : [{ run, value }];
    });
    const like = having[0]?.run ?? { score: null };
    const [base = [], head = []] = ARMS.map((arm) =>
      having.filter(({ run }) => run.arm === arm && measureAlike(run, like, metric)),
    );
    return base.length > 0 && head.length > 0 ? [{ metric, base, head, better: betterDirection(like, metric) }] : [];
  });
  return compared.map((sides) => {
    const { metric, base, head, better } = sides;
    const [control = [], treatment = []] = [base, head].map((readings) => readings.map(({ value }) => value));
    const difference = differenceOf(metric, control, treatment, better);
    const size = Math.abs(difference.change ?? 0);
    // What a nightly would alarm at, however quiet. For a score, that includes its standard error.
    const isLarge = size > marginOf({ ...sides, reference: mean(control) }, { spread: 0, leansOn: null }).limit;
    const hasMoved = areComparable(runs) && (difference.status === "regressed" || difference.status === "improved");
    const matters = metric === SCORE_KEY ? isLarge : size >= LEAST_CHANGE;
    const isConfirmed = hasMoved && matters && standsOutAmong(compared.length, control, treatment);
    return { ...difference, evidence: isConfirmed ? "confirmed" : hasMoved && isLarge ? "suggestive" : null };
  });
}
