import { paint } from "@/lib/cli/terminal";
import { cellText, runsFound } from "@/lib/domain/ingest/runs-found";
import { caseLabel } from "@/lib/domain/runs/case-label";
import type { JudgedRun, Run } from "@/lib/domain/runs/run";
import { VERDICT_LABELS } from "@/lib/domain/runs/verdict-labels";
import { VERDICTS } from "@/lib/domain/runs/verdicts";
import { countBy } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { printable } from "@/lib/util/printable";
import { clip, listInWords } from "@/lib/util/text";
import { textTable } from "@/lib/util/text-table";

/** A dry run's has no link and no history. */
export type PushedRun = JudgedRun & Partial<Run>;

const INDENT = " ".repeat(10);

function detail(status: string, text: string): string {
  return `${INDENT}${paint(status, status)} ${printable(text)}`;
}

const verdictOf = ({ verdict }: PushedRun): string =>
  paint(verdict, VERDICT_LABELS[verdict].toUpperCase().padEnd(INDENT.length));

export function runLines(run: PushedRun): string[] {
  return [
    verdictOf(run) + printable(caseLabel(run)),
    ...(run.gates.length === 0 ? [INDENT + printable(run.summary)] : []),
    ...run.gates.map(({ name, status, reason }) => detail(status, `${name}: ${reason}`)),
    ...(run.regressions ?? []).map(({ explanation }) => detail("regressed", explanation)),
    ...(run.cutDown ? [detail("shortened", run.cutDown)] : []),
    ...(run.url ? [INDENT + printable(run.url)] : []),
  ];
}

/** A dry run's several runs: the gates of those that went wrong, and then all of them as a table of what differs. */
export function tableLines(runs: PushedRun[]): string[] {
  const { columns, more, figures, shared } = runsFound(runs);
  const shown = [...columns, ...figures];
  const hasSources = runs.some(({ source }) => source !== runs[0]?.source);
  const [header = "", ...rows] = textTable(
    [
      [...shown.map(({ key }) => key), hasSources ? "source" : ""],
      ...runs.map((run) => [
        ...shown.map((each) => clip(cellText(run, each), 48)),
        hasSources ? (run.source ?? "") : "",
      ]),
    ],
    shown.flatMap(({ type }, at) => (type === "number" ? [at] : [])),
  );
  const wrong = runs.filter(({ verdict }) => verdict === "fail" || verdict === "invalid").flatMap(runLines);
  return [
    ...(wrong.length > 0 ? [...wrong, ""] : []),
    ...(shared.length > 0
      ? [printable(`All have ${shared.map(({ dimension, value }) => `${dimension.key}=${value}`).join(", ")}.`)]
      : []),
    ...(more.length > 0 ? [printable(`They also differ in ${listInWords(more.map(({ key }) => key))}.`)] : []),
    INDENT + header,
    ...runs.map((run, at) => verdictOf(run) + rows[at]),
  ];
}

export function tallyOf(runs: PushedRun[]): string {
  const counts = countBy(runs, VERDICTS, ({ verdict }) => verdict);
  const regressed = runs.filter(({ regressions }) => regressions?.length).length;
  const verdicts = VERDICTS.filter((verdict) => counts[verdict] > 0).map(
    (verdict) => `${counts[verdict]} ${verdict === "unjudged" ? "with no checks" : verdict}`,
  );
  return [
    `${plural(runs.length, "run")}${runs.length > 0 ? `: ${verdicts.join(", ")}` : ""}${regressed > 0 ? `; ${regressed} regressed` : ""}.`,
    counts.unjudged > 0 ? " A run with no checks has not passed: no gate applied." : "",
  ].join("");
}
