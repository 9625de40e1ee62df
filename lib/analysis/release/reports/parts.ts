/** The wording that the reports share. */

import type { ComparedCase, ComparedMetric, Comparison } from "@/lib/domain/release/comparison";
import { comparedInfo, formatMetric, sideLabel } from "@/lib/domain/release/comparison-terms";
import { CASE_STATUSES, COVERAGE_STATES } from "@/lib/domain/release/constants";
import { formatChange, formatCount, formatDate, formatPercent } from "@/lib/util/display";

export interface ReportContext {
  /** The board's address, for links to runs. */
  board: string;
  /** The page that shows this comparison. */
  page: string;
  /** Colours text by a status, on a terminal. */
  paint?(status: string, text: string): string;
}

export const METRIC_HEADERS = ["Base", "Head", "Change", "Limit"];

export function titleOf({ base, head }: Comparison): string {
  return `${sideLabel(head)} against ${sideLabel(base)}`;
}

function tally<K extends string>(keys: readonly K[], counts: Record<K, number>): string {
  return keys
    .filter((key) => counts[key] > 0)
    .map((key) => `${formatCount(counts[key])} ${key}`)
    .join(", ");
}

/** The counts, then all that bears on the verdict or on trusting it and is not a case. */
export function remarksOf({ counts, waived, coverage, gaps, notes }: Comparison): string[] {
  const cases = tally(CASE_STATUSES, counts);
  const planned = coverage ? tally(COVERAGE_STATES, coverage.counts) : "";
  return [
    ...(cases ? [`Cases: ${cases}${waived > 0 ? `; ${formatCount(waived)} of them waived` : ""}.`] : []),
    ...(planned ? [`Planned tests${coverage?.plan ? ` (${coverage.plan.name})` : ""}: ${planned}.`] : []),
    ...gaps,
    ...notes,
  ];
}

export function statusOf({ status, waived }: ComparedCase): string {
  return waived ? `${status}, waived` : status;
}

export function reasonsOf({ reasons, waived, waiver }: ComparedCase): string[] {
  if (!waived || !waiver) return reasons;
  const bug = waiver.bug ? ` (${waiver.bug})` : "";
  return [...reasons, `Waived by ${waiver.owner} until ${formatDate(waiver.expiresAt)}${bug}.`];
}

/** Steady cases are only counted, unless they still bear on the verdict. */
export function isNoteworthy({ status, effect }: ComparedCase): boolean {
  return status !== "steady" || effect !== "none";
}

export function movedMetrics({ metrics }: ComparedCase): ComparedMetric[] {
  return metrics.filter(({ status }) => status !== "steady");
}

/** The metric's name, then a cell under each of METRIC_HEADERS. */
export function metricCells({ metric, base, head, change, limit }: ComparedMetric): string[] {
  const { label, unit } = comparedInfo(metric);
  return [
    unit ? `${label} (${unit})` : label,
    formatMetric(metric, base),
    formatMetric(metric, head),
    formatChange(change),
    formatPercent(limit),
  ];
}

export function runLink({ headRunIds: [id] }: ComparedCase, { board }: ReportContext): string | null {
  return id ? `${board}/runs/${id}` : null;
}
