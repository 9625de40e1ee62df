import { MOST_WINS, winsOf } from "@/lib/analysis/release/means";
import type { ComparedCase, Comparison } from "@/lib/domain/release/comparison";
import { capitalised } from "@/lib/util/text";
import { bullets, document, escaped, type Listed, link, table } from "./markdown-text";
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
  runLink,
  statusOf,
  titleOf,
  winsTitle,
} from "./parts";

const MARKS = { pass: "✅", fail: "❌", incomplete: "⚠️" };
const OPEN = "Open the comparison in Stressboard";

const named = (each: ComparedCase, context: ReportContext): string => link(each.label, runLink(each, context));

function caseTable(cases: ComparedCase[], why: (each: ComparedCase) => string[], context: ReportContext): Listed {
  const rows = cases.map((each) => {
    const bug = each.waived && each.waiver?.bug ? [link("The waiver's bug", each.waiver.bug)] : [];
    return [statusOf(each), named(each, context), [...why(each).map(escaped), ...bug].join("<br>")];
  });
  return table(["Status", "Case", "Why"], 3, rows);
}

function meansOf({ means }: Comparison): Listed {
  return bullets(means.map(describeMean).map(escaped), "hardware line");
}

function evidenceForRelease(comparison: Comparison, context: ReportContext): Listed[] {
  const cases = comparison.cases.filter(isNoteworthy);
  const wins = winsOf(cases);
  const metrics = cases.flatMap((each) =>
    movedMetrics(each).map((metric) => [escaped(each.label), metric.status, ...metricCells(metric).map(escaped)]),
  );
  return [
    meansOf(comparison),
    bullets(remarksOf(comparison).map(escaped), "note", comparison.means.length > 0 ? "**Notes**" : undefined),
    caseTable(cases, reasonsOf, context),
    bullets(
      wins.slice(0, MOST_WINS).map(({ of, gain }) => `${named(of, context)}: ${escaped(changeInShort(gain))}`),
      "win",
      `**${winsTitle(wins.length)}**`,
    ),
    table(["Case", "Status", "Metric", ...METRIC_HEADERS], 3, metrics),
  ];
}

/** A row for each case that moved or is in trouble, and nothing twice. */
function evidenceForPullRequest(comparison: Comparison, context: ReportContext): Listed[] {
  const remarks = [...comparison.means.map(describeMean), ...remarksOf(comparison)];
  return [
    caseTable(movedFirst(comparison.cases.filter(isNoteworthy)), reasonsInShort, context),
    bullets(remarks.map(escaped), "note"),
  ];
}

export function markdownReport(comparison: Comparison, context: ReportContext): string[] {
  const { verdict, summary } = comparison;
  const only = nothingMoved(comparison);
  if (only) return [`${MARKS[verdict]} ${escaped(only)} ${link(OPEN, context.page)}`];
  return document([
    `### ${MARKS[verdict]} ${capitalised(verdict)}: ${escaped(titleOf(comparison))}`,
    `**${escaped(summary)}**`,
    ...(isPullRequest(comparison) ? evidenceForPullRequest : evidenceForRelease)(comparison, context),
    link(OPEN, context.page),
  ]);
}
