import { setImmediate as nextTurn } from "node:timers/promises";
import { uniq } from "es-toolkit";
import { runValue } from "@/lib/analysis/regressions/detector/headline";
import { isOfOtherTest } from "@/lib/analysis/regressions/detector/other-tests";
import { HISTORY_WINDOW } from "@/lib/analysis/regressions/detector/reference";
import { judgeSeries } from "@/lib/analysis/regressions/detector/series";
import { dropsOfCase } from "@/lib/analysis/regressions/drops/case-drops";
import { asideReason, toHistoryRun } from "@/lib/analysis/regressions/history-run";
import { CaseHistory, firstBadBuildOf, whatDiffers } from "@/lib/analysis/regressions/metric-regressions";
import { factsJudgedApart, factsOf, modesIn } from "@/lib/analysis/regressions/modes";
import { sensitivityOf } from "@/lib/analysis/regressions/sensitivity";
import { isInTrend, latestFailures, trendPoints, usualMetric } from "@/lib/analysis/regressions/trend-points";
import { limitsOn, type MetricLimit, scoreThreshold } from "@/lib/domain/gates/metric-limits";
import type { History } from "@/lib/domain/regressions/trends";
import { loadToolsNote } from "@/lib/domain/runs/load-tools";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { RunSummary } from "@/lib/domain/runs/run";
import { hasServingSettings } from "@/lib/domain/runs/serving-settings";
import { shortTestName } from "@/lib/domain/runs/test-name";
import { type CaseContext, caseContext } from "@/lib/store/regressions/case-context";
import { findCase } from "@/lib/store/runs/cases";
import { caseRuns } from "@/lib/store/runs/history";
import { readSettings } from "@/lib/store/settings/settings";
import { isPresent } from "@/lib/util/collections";
import { orNotFound } from "@/lib/util/problem";
import { listInWords } from "@/lib/util/text";

const MOST_POINTS = 5000;

/** Enough for a full window of each of a few sets of settings that take turns. */
const SENSITIVITY_RUNS = 4 * HISTORY_WINDOW;

function limitsInForce(run: RunSummary, metric: string): MetricLimit[] {
  const threshold = metric === SCORE_KEY && !run.gatedScore?.lowerIsBetter ? scoreThreshold(run) : null;
  return limitsOn(threshold === null ? run : { max: run.max, min: { [SCORE_KEY]: threshold } }, metric);
}

/** A run that recorded no image or settings leaves the last known one standing. */
function markersOf(runs: RunSummary[]): History["markers"] {
  let known: Pick<RunSummary, "image" | "profile" | "env"> = { image: null, profile: {}, env: {} };
  return runs.flatMap((run) => {
    const differences = whatDiffers(known, run);
    known = {
      image: run.image ?? known.image,
      profile: hasServingSettings(run.profile) ? run.profile : known.profile,
      env: { ...known.env, ...run.env },
    };
    return differences.length > 0 ? [{ runId: run.id, differences }] : [];
  });
}

function testsNote(runs: RunSummary[]): string | null {
  const latest = runs.findLast(({ test }) => test);
  const others = latest ? runs.filter(isOfOtherTest(latest, runs)) : [];
  const names = listInWords(uniq([latest, ...others].flatMap((run) => run?.test ?? [])).map(shortTestName));
  return others.length > 0 ? `The chart joins the runs of ${names}. Each is judged against its own test's.` : null;
}

function modesOf(runs: RunSummary[], labels: CaseContext["labels"], metric: string, apart: string[]): History["modes"] {
  const nights = runs.flatMap((run) => {
    const value = runValue(toHistoryRun(run), metric);
    return value === null ? [] : [{ value, facts: factsOf(run.env, labels[run.id]) }];
  });
  const found = modesIn(nights);
  return found && { ...found, judgedApart: apart.includes(found.fact) };
}

export async function caseHistory(
  id: string,
  query: { metric?: string; from?: string; to?: string },
): Promise<History> {
  const found = orNotFound(await findCase(id), `case ${id}`);
  const runs = await caseRuns(found.id, query.metric, query.to, MOST_POINTS);
  const inTrend = runs.filter(isInTrend);
  const hasMetrics = (run: RunSummary): boolean => Object.keys(run.metrics).length > 0;
  const measured = inTrend.findLast(hasMetrics) ?? runs.findLast(hasMetrics);
  const metric = query.metric ?? usualMetric(measured?.metrics);
  const counting = runs.filter((run) => asideReason(run) === null);
  const recent = counting.slice(-HISTORY_WINDOW);
  const [context, series] = await Promise.all([
    caseContext({ caseId: found.id, labelled: recent.map((run) => run.id), measured: measured?.id ?? null }),
    // Once that statement is sent.
    nextTurn().then(() => judgeSeries(runs.map(toHistoryRun), metric)),
  ]);
  const judgements = new Map(series.points.map(({ run, judgement }) => [run.id, judgement]));
  const judged = runs.flatMap((run) => {
    const judgement = judgements.get(run.id);
    if (judgement) run.judgements = [judgement];
    return judgement ? [{ run, judgement }] : [];
  });
  const history = new CaseHistory(counting, dropsOfCase(context.drops, found.id));
  const { regressions, regressionOfRun } = history.follow(metric);
  const shown = new Map(
    judged
      .filter(({ run }) => !query.from || Date.parse(run.startedAt) >= Date.parse(query.from))
      .map((each) => [each.run.id, each]),
  );
  const isShown = ({ runId }: { runId: string }): boolean => shown.has(runId);
  const { general, detector } = await readSettings();
  return {
    case: { ...found, test: (inTrend.at(-1) ?? runs.at(-1))?.test ?? found.test },
    metric,
    metrics: [...context.metrics, ...(runs.some((run) => run.gatedScore) ? [SCORE_KEY] : [])],
    points: trendPoints(judged).flatMap((point) => {
      const own = shown.get(point.runId);
      if (!own) return [];
      const [limits, onset] = [limitsInForce(own.run, metric), regressionOfRun.get(point.runId)?.firstBad.id ?? null];
      return Object.assign(point, { explanation: own.judgement.explanation, limits, onset });
    }),
    changePoints: series.changePoints.filter(isShown),
    markers: markersOf(inTrend.filter(({ id }) => judgements.has(id))).filter(isShown),
    onsets: regressions.map((each) => ({
      ...firstBadBuildOf(each, general.repositoryUrl),
      change: each.change,
      limit: each.limit,
    })),
    sensitivity: sensitivityOf(counting.slice(-SENSITIVITY_RUNS).map(toHistoryRun), metric, context.sweepSize),
    modes: modesOf(recent, context.labels, metric, factsJudgedApart(found, detector)),
    cautions: [testsNote(inTrend.slice(-HISTORY_WINDOW)), loadToolsNote(runs)].filter(isPresent),
    ...latestFailures(runs),
    truncated: runs.length === MOST_POINTS,
  };
}
