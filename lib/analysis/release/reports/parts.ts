/** The wording that the reports share. */

import { partition, sortBy } from "es-toolkit";
import { MOST_WINS } from "@/lib/analysis/release/means";
import { describeChange } from "@/lib/analysis/release/metrics";
import { describeWideLimits } from "@/lib/analysis/release/summary";
import type { ComparedCase, ComparedMetric, Comparison, HardwareMean } from "@/lib/domain/release/comparison";
import { comparedInfo, excessOf, formatMetric, sideLabel, THROUGHPUTS } from "@/lib/domain/release/comparison-terms";
import { CASE_STATUSES, COVERAGE_STATES } from "@/lib/domain/release/constants";
import { NO_HARDWARE } from "@/lib/domain/runs/case-label";
import { formatChange, formatCount, formatDate, formatPercent, plural } from "@/lib/util/display";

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

export function isPullRequest({ base }: Comparison): boolean {
  return base.kind === "branch";
}

/** The whole report of a pull request, if every case was compared in full and is steady. */
export function nothingMoved(comparison: Comparison): string | null {
  const { verdict, cases, notes, coverage } = comparison;
  const isQuiet = cases.every(({ status, reasons }) => status === "steady" && reasons.length === 0);
  if (!isPullRequest(comparison) || verdict !== "pass" || !isQuiet || coverage?.counts.waived) return null;
  const wide = describeWideLimits(cases);
  const opening = `Nothing moved in ${plural(cases.length, "case")}: ${titleOf(comparison)}`;
  return `${[opening, ...(wide ? [wide] : []), ...notes].join(". ")}.`;
}

export function describeMean({ hardware, metric, change, cases, leftOut }: HardwareMean): string {
  const of = leftOut > 0 ? `${formatCount(cases)} of its ${plural(cases + leftOut, "case")}` : plural(cases, "case");
  const moved = `${comparedInfo(metric).label.toLowerCase()} ${formatChange(change)}`;
  return `${hardware ?? NO_HARDWARE}: ${moved}, the geometric mean of ${of}.`;
}

export function winsTitle(wins: number): string {
  return wins > MOST_WINS ? `The ${MOST_WINS} largest of ${plural(wins, "win")}` : "Wins";
}

function tally<K extends string>(keys: readonly K[], counts: Record<K, number>): string {
  return keys
    .filter((key) => counts[key] > 0)
    .map((key) => `${formatCount(counts[key])} ${key}`)
    .join(", ");
}

/** The counts, then all that bears on the verdict or on trusting it and is not a case. */
export function remarksOf(comparison: Comparison): string[] {
  const { counts, waived, coverage, gaps, notes } = comparison;
  const cases = tally(CASE_STATUSES, counts);
  const planned = coverage ? tally(COVERAGE_STATES, coverage.counts) : "";
  return [
    // The summary of a pass has the same counts.
    ...(cases && !(isPullRequest(comparison) && comparison.verdict === "pass")
      ? [`Cases: ${cases}${waived > 0 ? `; ${formatCount(waived)} of them waived` : ""}.`]
      : []),
    ...(planned ? [`Planned tests${coverage?.plan ? ` (${coverage.plan.name})` : ""}: ${planned}.`] : []),
    ...gaps,
    ...notes,
  ];
}

export function statusOf({ status, waived }: ComparedCase): string {
  return waived ? `${status}, waived` : status;
}

export function reasonsOf({ reasons, explanation, waived, waiver }: ComparedCase): string[] {
  return [
    ...reasons,
    ...(explanation ? [`Why: ${explanation.summary}`] : []),
    ...(waived && waiver ? [`Waived by ${waiver.owner} until ${formatDate(waiver.expiresAt)}.`] : []),
  ];
}

export function changeInShort({ metric, base, head, change, limit }: ComparedMetric): string {
  const { label, unit } = comparedInfo(metric);
  const values = `${formatMetric(metric, base)} → ${formatMetric(metric, head)}${unit && ` ${unit}`}`;
  return `${label} ${formatChange(change)} (${values}, limit ${formatPercent(limit)})`;
}

/** As `reasonsOf`, with the values of only the most telling change, since one cause moves many metrics. */
export function reasonsInShort(of: ComparedCase): string[] {
  const [lead, ...rest] = sortBy(movedMetrics(of), [
    ({ status }) => Number(status !== "regressed"),
    ({ metric }) => Number(metric !== THROUGHPUTS[0]),
    (each) => -excessOf(each),
  ]);
  if (!lead) return reasonsOf(of);
  const told = new Set([lead, ...rest].map(describeChange));
  const also = rest.map(({ metric, change }) => `${comparedInfo(metric).label} ${formatChange(change)}`);
  const changes = [changeInShort(lead), ...(also.length > 0 ? [also.join(", ")] : [])];
  const others = reasonsOf(of).filter((reason) => !told.has(reason));
  return of.status === "regressed" || of.status === "improved" ? [...changes, ...others] : [...others, ...changes];
}

/** Failures, losses and gains, before what could not be compared. */
export function movedFirst(cases: ComparedCase[]): ComparedCase[] {
  return partition(cases, ({ status }) => ["failed", "regressed", "improved"].includes(status)).flat();
}

/** Steady cases are only counted, unless there is more to say of them, such as runs that were not compared. */
export function isNoteworthy({ status, effect, reasons }: ComparedCase): boolean {
  return status !== "steady" || effect !== "none" || reasons.length > 0;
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
