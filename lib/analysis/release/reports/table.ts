import type { Comparison } from "@/lib/domain/release/comparison";
import { printable } from "@/lib/util/printable";
import { textTable } from "@/lib/util/text-table";
import {
  isNoteworthy,
  METRIC_HEADERS,
  metricCells,
  movedMetrics,
  type ReportContext,
  reasonsOf,
  remarksOf,
  statusOf,
  titleOf,
} from "./parts";

const indented = (line: string): string => `    ${printable(line)}`;

export function tableReport(
  comparison: Comparison,
  { page, paint = (_status, text) => text }: ReportContext,
): string[] {
  const { verdict, summary, cases } = comparison;
  const details = cases.filter(isNoteworthy).flatMap((each) => {
    const rows = movedMetrics(each).map(metricCells);
    return [
      "",
      `${paint(each.waived ? "waived" : each.status, statusOf(each))}  ${printable(each.label)}`,
      ...reasonsOf(each).map(indented),
      ...(rows.length > 0 ? textTable([["Metric", ...METRIC_HEADERS], ...rows], [1, 2, 3, 4]).map(indented) : []),
    ];
  });
  return [
    `${paint(verdict, verdict.toUpperCase())}  ${printable(titleOf(comparison))}`,
    ...[summary, ...remarksOf(comparison)].map(printable),
    ...details,
    "",
    page,
  ];
}
