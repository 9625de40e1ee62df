import { MOST_WINS, winsOf } from "@/lib/analysis/release/means";
import type { Comparison } from "@/lib/domain/release/comparison";
import { printable } from "@/lib/util/printable";
import { textTable } from "@/lib/util/text-table";
import {
  changeInShort,
  describeMean,
  isNoteworthy,
  isPullRequest,
  METRIC_HEADERS,
  metricCells,
  movedFirst,
  movedMetrics,
  nothingMoved,
  type ReportContext,
  reasonsInShort,
  reasonsOf,
  remarksOf,
  statusOf,
  titleOf,
  winsTitle,
} from "./parts";

const indented = (line: string): string => `    ${printable(line)}`;

export function tableReport(
  comparison: Comparison,
  { page, paint = (_status, text) => text }: ReportContext,
): string[] {
  const { verdict, summary, means } = comparison;
  const word = paint(verdict, verdict.toUpperCase());
  const only = nothingMoved(comparison);
  if (only) return [`${word}  ${printable(only)} ${page}`];

  const [isShort, cases] = [isPullRequest(comparison), comparison.cases.filter(isNoteworthy)];
  const details = (isShort ? movedFirst(cases) : cases).map((each) => {
    const rows = isShort ? [] : movedMetrics(each).map(metricCells);
    const bug = each.waived ? (each.waiver?.bug ?? []) : [];
    return [
      `${paint(each.waived ? "waived" : each.status, statusOf(each))}  ${printable(each.label)}`,
      ...(isShort ? reasonsInShort(each) : reasonsOf(each)).concat(bug).map(indented),
      ...(rows.length > 0 ? textTable([["Metric", ...METRIC_HEADERS], ...rows], [1, 2, 3, 4]).map(indented) : []),
    ];
  });
  const opening = [`${word}  ${printable(titleOf(comparison))}`, printable(summary)];
  const remarks = [...means.map(describeMean), ...remarksOf(comparison)].map(printable);
  const wins = winsOf(cases);
  const largest = wins.slice(0, MOST_WINS).map(({ of, gain }) => indented(`${of.label}: ${changeInShort(gain)}`));
  const blocks = isShort
    ? [opening, ...details, remarks]
    : [[...opening, ...remarks], wins.length > 0 ? [winsTitle(wins.length), ...largest] : [], ...details];
  return [...blocks.filter((lines) => lines.length > 0).flatMap((lines) => [...lines, ""]), page];
}
