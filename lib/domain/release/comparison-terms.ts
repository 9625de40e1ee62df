/** Apart from the schemas of `comparison.ts`, so that a page can use these without loading zod. */
import { maxBy, minBy } from "es-toolkit";
import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import { type MetricInfo, metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import { formatNumber, formatScore } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import type { ComparedCase, ComparedMetric, CompareQuery, Side } from "./comparison";
import type { ProblemKind } from "./constants";

export const THROUGHPUTS = ["output_throughput", "total_throughput"];

export function sideLabel({ kind, name, revision }: Side): string {
  return `${kind} ${name}${revision !== null && revision > 1 ? ` (revision ${revision})` : ""}`;
}

export function blocks({ effect, waived }: Pick<ComparedCase, "effect" | "waived">): boolean {
  return effect !== "none" && !waived;
}

/** It has numbers that the base has nothing to hold against: a first run, or one with other serving settings. */
export function needsBaseline({ status, effect, cutDown, metrics }: ComparedCase): boolean {
  const droppedSettings = status === "missing" && metrics.length > 0;
  return (status === "new" && effect === "none") || (status === "incomparable" && !cutDown) || droppedSettings;
}

export const PROBLEM_NAMES: Record<ProblemKind, string> = {
  failed: "a failure",
  regressed: "a regression",
  invalid: "missing evidence",
  missing: "not running",
  incomparable: "a run that cannot be compared",
};

export function describeProblems(kinds: readonly ProblemKind[]): string {
  const names = kinds.map((kind) => PROBLEM_NAMES[kind]);
  return listInWords(names, names.length);
}

/** Begins the key of a score that is not the gated one. */
export const TASK_SCORE = `${SCORE_KEY}.`;

/** As `metricInfo`, and for any task's score too. */
export function comparedInfo(metric: string): MetricInfo {
  if (!metric.startsWith(TASK_SCORE)) return metricInfo(metric);
  return { ...metricInfo(SCORE_KEY), label: `Score of ${scoreLabel(metric.slice(TASK_SCORE.length))}` };
}

/** How many times its limit a change is. */
export function excessOf({ change, limit }: ComparedMetric): number {
  return change === null ? Number.MAX_SAFE_INTEGER : Math.abs(change) / limit;
}

/** The metric that says most about a case: a regression before any gain. */
export function mostMoved({ metrics }: Pick<ComparedCase, "metrics">): ComparedMetric | undefined {
  const regressed = metrics.filter(({ status }) => status === "regressed");
  return maxBy(regressed.length > 0 ? regressed : metrics, excessOf);
}

/** The metric that a reader asks about first. */
export function mainMetricAmong(metrics: ComparedMetric[]): ComparedMetric | undefined {
  const throughput = THROUGHPUTS.flatMap((key) => metrics.filter(({ metric }) => metric === key));
  return throughput[0] ?? minBy(metrics, ({ limit }) => limit);
}

/** A loss of this size would matter to anyone, so "steady" alone would mislead where it could go unseen. */
const WIDE_LIMIT = 0.05;

/** The main metric of a steady case, if its limit is wide. */
export function wideLimitOf({ status, metrics }: Pick<ComparedCase, "status" | "metrics">): ComparedMetric | null {
  const main = status === "steady" ? mainMetricAmong(metrics) : undefined;
  return main && main.limit > WIDE_LIMIT ? main : null;
}

export function formatMetric(metric: string, value: number): string {
  return comparedInfo(metric).family === SCORE_KEY ? formatScore(value) : formatNumber(value);
}

/** The page that shows a comparison. */
export function comparisonPath(query: Partial<CompareQuery>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `/release?${new URLSearchParams(given)}`;
}
