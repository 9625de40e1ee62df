import type { ComparedCase, Comparison } from "@/lib/domain/release/comparison";
import { plural } from "@/lib/util/display";
import { printable } from "@/lib/util/printable";
import { capitalised, clip } from "@/lib/util/text";
import {
  isNoteworthy,
  METRIC_HEADERS,
  metricCells,
  movedMetrics,
  type ReportContext,
  reasonsOf,
  remarksOf,
  runLink,
  statusOf,
  titleOf,
} from "./parts";

const MARKS = { pass: "✅", fail: "❌", incomplete: "⚠️" };
/** GitHub refuses a comment of over 65,536 characters, and there are three lists. */
const LONGEST_LIST = 19_000;

/** Text that stays text: no markup, no HTML, and no mention or issue link from a name or a log line. */
function escaped(text: string): string {
  return clip(printable(text), 600)
    .replace(/[\\`*[\]|~$!]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, "\\$&")
    .replace(/[&<>]/g, (character) => ({ "&": "&amp;", "<": "&lt;" })[character] ?? "&gt;")
    .replace(/[@#]/g, "$&&#8203;");
}

function link(text: string, url: string | null): string {
  return url ? `[${escaped(text)}](${url.replaceAll("(", "%28").replaceAll(")", "%29")})` : escaped(text);
}

const row = (cells: string[]): string => `| ${cells.join(" | ")} |`;

/** The lines come worst first, so those that do not fit matter least. */
function fitted(lines: string[], what: string): string[] {
  let length = 0;
  const shown = lines.filter((line) => {
    length += line.length + 1;
    return length <= LONGEST_LIST;
  });
  const left = lines.length - shown.length;
  return left > 0 ? [...shown, "", `The board has ${plural(left, `more ${what}`)}.`] : shown;
}

function table(headers: string[], numericFrom: number, rows: string[][]): string[] {
  const rule = headers.map((_header, at) => (at < numericFrom ? "---" : "---:"));
  return rows.length > 0 ? ["", row(headers), row(rule), ...fitted(rows.map(row), "row")] : [];
}

export function markdownReport(comparison: Comparison, context: ReportContext): string[] {
  const { verdict, summary } = comparison;
  const cases = comparison.cases.filter(isNoteworthy);
  const named = (each: ComparedCase): string => link(each.label, runLink(each, context));
  const metrics = cases.flatMap((each) =>
    movedMetrics(each).map((metric) => [escaped(each.label), metric.status, ...metricCells(metric).map(escaped)]),
  );
  return [
    `### ${MARKS[verdict]} ${capitalised(verdict)}: ${escaped(titleOf(comparison))}`,
    "",
    `**${escaped(summary)}**`,
    "",
    ...fitted(
      remarksOf(comparison).map((remark) => `- ${escaped(remark)}`),
      "note",
    ),
    ...table(
      ["Status", "Case", "Why"],
      3,
      cases.map((each) => [statusOf(each), named(each), reasonsOf(each).map(escaped).join("<br>")]),
    ),
    ...table(["Case", "Status", "Metric", ...METRIC_HEADERS], 3, metrics),
    "",
    link("Open the comparison in Stressboard", context.page),
  ];
}
