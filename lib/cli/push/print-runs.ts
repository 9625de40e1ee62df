import { paint } from "@/lib/cli/terminal";
import { caseLabel } from "@/lib/domain/runs/case-label";
import { type JudgedRun, type Run, VERDICTS } from "@/lib/domain/runs/run";
import { VERDICT_LABELS } from "@/lib/domain/runs/verdict-labels";
import { countBy } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { printable } from "@/lib/util/printable";

/** A dry run's has no link and no history. */
export type PushedRun = JudgedRun & Partial<Run>;

const INDENT = " ".repeat(10);

function detail(status: string, text: string): string {
  return `${INDENT}${paint(status, status)} ${printable(text)}`;
}

export function runLines(run: PushedRun): string[] {
  return [
    paint(run.verdict, VERDICT_LABELS[run.verdict].toUpperCase().padEnd(INDENT.length)) + printable(caseLabel(run)),
    ...(run.gates.length === 0 ? [INDENT + printable(run.summary)] : []),
    ...run.gates.map(({ name, status, reason }) => detail(status, `${name}: ${reason}`)),
    ...(run.regressions ?? []).map(({ explanation }) => detail("regressed", explanation)),
    ...(run.cutDown ? [detail("shortened", run.cutDown)] : []),
    ...(run.url ? [INDENT + printable(run.url)] : []),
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
