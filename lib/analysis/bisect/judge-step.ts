/** The runs of one commit, held against a regression's two known levels. */
import { maxBy, minBy, sortBy } from "es-toolkit";
import { measureAlike, runValue } from "@/lib/analysis/regressions/detector/headline";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import type { Step } from "@/lib/domain/bisect/bisection";
import type { MetricRegression, Regression } from "@/lib/domain/regressions/regression";
import { formatMetric } from "@/lib/domain/release/comparison-terms";
import { whyNotCounted } from "@/lib/domain/runs/counting";
import { CASE_FIELDS, type CaseField } from "@/lib/domain/runs/fields";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { modelKey } from "@/lib/domain/runs/names";
import type { RunSummary } from "@/lib/domain/runs/run";
import { describeDifference, settingsConflicts } from "@/lib/domain/runs/serving-settings";
import { testKey } from "@/lib/domain/runs/test-name";
import { isPresent } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";
import { listInWords } from "@/lib/util/text";

/** One wrong step sends a bisection to the wrong commit, so the middle third between the levels decides nothing. */
const NEAR = 1 / 3;

export type Levels = Pick<Regression, "firstBad" | "metrics">;
export type Judged = Pick<Step, "runId" | "verdict" | "reason" | "otherCase" | "reading">;

function conflicts(run: RunSummary, other: RunSummary): (CaseField | "test")[] {
  const folded = (name: CaseField, of: RunSummary): string =>
    name === "model" ? modelKey(of.model ?? "") : String(of[name]).toLowerCase();
  const isOtherTest = run.test && other.test && testKey(run.test) !== testKey(other.test);
  return [
    ...CASE_FIELDS.filter((name) => run[name] !== null && folded(name, run) !== folded(name, other)),
    ...(isOtherTest ? (["test"] as const) : []),
  ];
}

/** A folder posted by hand often lacks the nightly's flags. What it does not say is no difference, if one case is left. */
function casesFor(run: RunSummary, cases: Levels[]): Levels[] {
  const own = cases.filter(({ firstBad }) => firstBad.caseId === run.caseId);
  return own.length > 0 ? own : cases.filter(({ firstBad }) => conflicts(run, firstBad).length === 0);
}

const unsaidBy = (run: RunSummary, other: RunSummary): CaseField[] =>
  CASE_FIELDS.filter((name) => run[name] === null && other[name] !== null);

function whyOtherCase(run: RunSummary, cases: Levels[]): string {
  const fitting = casesFor(run, cases).map(({ firstBad }) => firstBad);
  const unsaid = CASE_FIELDS.filter((name) => new Set(fitting.map((each) => each[name])).size > 1);
  if (fitting.length > 1) return `It fits several of the regression's cases. Give its ${listInWords(unsaid) || "test"}`;
  const nearest = minBy(cases, ({ firstBad }) => conflicts(run, firstBad).length)?.firstBad ?? run;
  const unlike = conflicts(run, nearest).map((name) => `${name} is ${run[name]}, not ${nearest[name] ?? "unset"}`);
  return `It is of no case that regressed: its ${unlike.join("; its ")}`;
}

function whyUnusable(run: RunSummary, own?: Levels): string | null {
  const reason = whyNotCounted("baseline", run);
  if (reason === "shortened") return `The run is shortened. ${run.cutDown}`;
  if (reason) return `The run ${reason === "failed" ? "failed" : "is invalid"}: ${run.summary}`;
  if (Object.keys(run.metrics).length === 0 && !run.gatedScore) return "The run measured nothing";
  const ends = [own?.firstBad, own?.metrics[0]?.lastGood].filter(isPresent);
  const unlike = ends.map((end) => settingsConflicts(end.profile, run.profile));
  if (!unlike[0] || unlike.some(({ length }) => length === 0)) return null;
  return `Its serving settings are not the regression's: ${listInWords(unlike[0].map(describeDifference))}`;
}

/** Noise is a ratio, so the way from one level to the other is measured in logarithms. */
function shareOf(value: number, good: number, bad: number): number {
  const isRatio = value > 0 && good > 0 && bad > 0;
  return isRatio ? Math.log(value / good) / Math.log(bad / good) : (value - good) / (bad - good);
}

function judgedOn({ metric, firstBad, reference: good, value: bad }: MetricRegression, runs: RunSummary[]): Judged[] {
  const measured = runs.flatMap((run) => {
    const value = runValue(toHistoryRun(run), metric);
    return value !== null && measureAlike(toHistoryRun(run), toHistoryRun(firstBad), metric) ? [{ run, value }] : [];
  });
  const run = measured.at(-1)?.run;
  if (!run || good === bad) return [];
  const value = median(measured.map((each) => each.value));
  const share = shareOf(value, good, bad);
  const verdict = share < NEAR ? "good" : share > 1 - NEAR ? "bad" : "skip";
  const { label, unit } = metricInfo(metric);
  const shown = (number: number): string => formatMetric(metric, number);
  const repeats = measured.length > 1 ? ` (the median of ${measured.length} runs)` : "";
  const unsaid = unsaidBy(run, firstBad);
  const reason = [
    `${label} is ${shown(value)}${unit && ` ${unit}`}${repeats}, against a good level of ${shown(good)} and a bad one of ${shown(bad)}`,
    verdict === "skip" ? "That is near neither" : null,
    unsaid.length > 0 ? `It gives no ${listInWords(unsaid, unsaid.length)}, so the regression's is assumed` : null,
  ];
  const reading = { caseId: firstBad.caseId, metric, value, good, bad, share };
  return [{ runId: run.id, verdict, reason: reason.filter(isPresent).join(". "), otherCase: false, reading }];
}

/** The case and metric that moved furthest beyond their noise decide, of those that the runs have. Oldest first. */
export function judgeStep(runs: [RunSummary, ...RunSummary[]], cases: Levels[]): Judged {
  const placed = runs.map((run) => {
    const [own, ...others] = casesFor(run, cases);
    return { run, own: others.length === 0 ? own : undefined };
  });
  const usable = placed.filter(({ run, own }) => whyUnusable(run, own) === null);
  const clearestFirst = sortBy(
    cases.flatMap((own) => own.metrics.map((each) => ({ own, each }))),
    [({ each }) => -Math.abs(each.change) / (each.limit || 1)],
  );
  for (const { own, each } of clearestFirst) {
    const [judged] = judgedOn(
      each,
      usable.filter((one) => one.own === own).map(({ run }) => run),
    );
    if (judged) return judged;
  }
  // A sweep that crashed at the load that regressed still has its other loads.
  const { run, own } = maxBy(
    placed.toReversed(),
    (each) => 2 * Number(!!each.own) + Number(!usable.includes(each)),
  ) ?? { run: runs[0] };
  const unusable = whyUnusable(run, own);
  const lacking = own && `It has no ${listInWords(own.metrics.map(({ metric }) => metricInfo(metric).label))}`;
  const reason = (unusable ?? lacking ?? whyOtherCase(run, cases)).replace(/\.$/, "");
  return { runId: run.id, verdict: "skip", reason, otherCase: !unusable && !own, reading: null };
}
