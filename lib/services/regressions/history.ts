import { setImmediate as nextTurn } from "node:timers/promises";
import { uniq } from "es-toolkit";
import { runValue } from "@/lib/analysis/regressions/detector/headline";
import { isOfOtherTest } from "@/lib/analysis/regressions/detector/other-tests";
import { HISTORY_WINDOW } from "@/lib/analysis/regressions/detector/reference";
import { judgeSeries } from "@/lib/analysis/regressions/detector/series";
import { dropsOfCase } from "@/lib/analysis/regressions/drops/case-drops";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import { CaseHistory, firstBadBuildOf, whatDiffers } from "@/lib/analysis/regressions/metric-regressions";
import { factsJudgedApart, factsOf, modesIn } from "@/lib/analysis/regressions/modes";
import { sensitivityOf } from "@/lib/analysis/regressions/sensitivity";
import { isInTrend, latestFailures, trendPoints, usualMetric } from "@/lib/analysis/regressions/trend-points";
import { limitsOn, type MetricLimit, scoreThreshold } from "@/lib/domain/gates/metric-limits";
import { HEADLINE_KEYS } from "@/lib/domain/regressions/headline-metrics";
import type { Judgement } from "@/lib/domain/regressions/judgement";
import type { History, HistoryQuery } from "@/lib/domain/regressions/trends";
import { counts } from "@/lib/domain/runs/counting";
import { loadToolsNote } from "@/lib/domain/runs/load-tools";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { hasServingSettings } from "@/lib/domain/runs/serving-settings";
import { shortTestName } from "@/lib/domain/runs/test-name";
import { type CaseContext, caseContext, type ShownFields } from "@/lib/store/regressions/case-context";
import { type CaseRun, caseRuns } from "@/lib/store/regressions/case-runs";
import { findCase } from "@/lib/store/runs/cases";
import { readSettings } from "@/lib/store/settings/settings";
import { isPresent } from "@/lib/util/collections";
import { orNotFound } from "@/lib/util/problem";
import { listInWords } from "@/lib/util/text";

const MOST_POINTS = 5000;

/** Enough for a full window of each of a few sets of settings that take turns. */
const SENSITIVITY_RUNS = 4 * HISTORY_WINDOW;

type ShownRun = CaseRun & ShownFields & { judgements: Judgement[] };

function limitsInForce(run: ShownRun, metric: string): MetricLimit[] {
  const threshold = metric === SCORE_KEY && !run.gatedScore?.lowerIsBetter ? scoreThreshold(run) : null;
  return limitsOn(threshold === null ? run : { max: run.max, min: { [SCORE_KEY]: threshold } }, metric);
}

/** A run that recorded no image or settings leaves the last known one standing. */
function markersOf(runs: ShownRun[]): History["markers"] {
  let known: Pick<ShownRun, "image" | "profile" | "env"> = { image: null, profile: {}, env: {} };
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

function testsNote(runs: CaseRun[]): string | null {
  const latest = runs.findLast(({ test }) => test);
  const others = latest ? runs.filter(isOfOtherTest(latest, runs)) : [];
  const names = listInWords(uniq([latest, ...others].flatMap((run) => run?.test ?? [])).map(shortTestName));
  return others.length > 0 ? `The chart joins the runs of ${names}. Each is judged against its own test's.` : null;
}

function modesOf(runs: ShownRun[], labels: CaseContext["labels"], metric: string, apart: string[]): History["modes"] {
  const nights = runs.flatMap((run) => {
    const value = runValue(toHistoryRun(run), metric);
    return value === null ? [] : [{ value, facts: factsOf(run.env, labels[run.id]) }];
  });
  const found = modesIn(nights);
  return found && { ...found, judgedApart: apart.includes(found.fact) };
}

const hasMetrics = (run: CaseRun): boolean => Object.keys(run.metrics).length > 0;
const idsOf = (runs: CaseRun[]): string[] => runs.map(({ id }) => id);

export async function caseHistory(id: string, query: HistoryQuery): Promise<History> {
  const found = orNotFound(await findCase(id), `case ${id}`);
  const read = await caseRuns(found.id, query, MOST_POINTS);
  const measured = read.filter(isInTrend).findLast(hasMetrics) ?? read.findLast(hasMetrics);
  const metric = query.metric ?? usualMetric(measured?.metrics);
  // The other runs were read without it.
  if (!query.metric && !HEADLINE_KEYS.includes(metric)) return caseHistory(id, { ...query, metric });
  const labelled = idsOf(read.filter(counts("reference")).slice(-HISTORY_WINDOW));
  const [context, series] = await Promise.all([
    caseContext({ caseId: found.id, shown: idsOf(read), labelled, measured: measured?.id ?? null }),
    // Once that statement is sent.
    nextTurn().then(() => judgeSeries(read.map(toHistoryRun), metric)),
  ]);
  const judgements = new Map(series.points.map(({ run, judgement }) => [run.id, [judgement]]));
  const runs = read.flatMap((run): ShownRun[] => {
    const fields = context.shown[run.id];
    return fields ? [Object.assign(run, fields, { judgements: judgements.get(run.id) ?? [] })] : [];
  });
  const [inTrend, counting] = [runs.filter(isInTrend), runs.filter(counts("reference"))];
  const judged = runs.flatMap((run) => run.judgements.map((judgement) => ({ run, judgement })));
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
    modes: modesOf(counting.slice(-HISTORY_WINDOW), context.labels, metric, factsJudgedApart(found, detector)),
    cautions: [testsNote(inTrend.slice(-HISTORY_WINDOW)), loadToolsNote(runs)].filter(isPresent),
    ...latestFailures(runs),
    truncated: read.length === MOST_POINTS,
  };
}
