/** Apart from the schemas of `comparison.ts`, so that a page can use these without loading zod. */
import { maxBy } from "es-toolkit";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { formatNumber, formatScore } from "@/lib/util/display";
import type { ComparedCase, ComparedMetric, CompareQuery, Side } from "./comparison";

export function sideLabel({ kind, name, revision }: Side): string {
  return `${kind} ${name}${revision !== null && revision > 1 ? ` (revision ${revision})` : ""}`;
}

export function blocks({ effect, waived }: Pick<ComparedCase, "effect" | "waived">): boolean {
  return effect !== "none" && !waived;
}

/** A sound first run, or a run under another serving profile: it has numbers, and nothing to hold them against. */
export function needsBaseline({ status, effect, cutDown }: ComparedCase): boolean {
  return (status === "new" && effect === "none") || (status === "incomparable" && !cutDown);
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

export function formatMetric(metric: string, value: number): string {
  return metric === SCORE_KEY ? formatScore(value) : formatNumber(value);
}

/** The page that shows a comparison. */
export function comparisonPath(query: Partial<CompareQuery>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `/release?${new URLSearchParams(given)}`;
}
