import { uniq, uniqBy } from "es-toolkit";
import { chartKey, chartsOf, drawCharts } from "@/lib/analysis/accuracy/charts";
import { type Eval, evalOf, lastWords, standingEvals } from "@/lib/analysis/accuracy/evals";
import { scoreName } from "@/lib/analysis/gates/choose-score";
import type { Accuracy, AccuracyQuery, EvalFilter, EvalRun } from "@/lib/domain/accuracy/accuracy";
import { isProblem } from "@/lib/domain/accuracy/statuses";
import { evalHistories, latestEvals, unscoredRunsAfter } from "@/lib/store/accuracy/evals";
import { groupBy } from "@/lib/util/collections";

/** The charts share this many points, unless that would leave a series fewer than `LEAST_POINTS`. */
const MOST_POINTS = 1000;
const LEAST_POINTS = 2;
const MOST_SCORE_NAMES = 300;

const seriesOf = ({ caseId, series }: EvalRun): string => caseId + series;

/** What the short series leave of the budget goes to the long ones. */
async function historiesOf(
  series: EvalRun[],
  filter: EvalFilter,
  budget: number,
): Promise<{ runs: EvalRun[]; truncated: boolean }> {
  if (series.length === 0) return { runs: [], truncated: false };
  const each = Math.max(LEAST_POINTS, Math.floor(budget / series.length)) + 1;
  const runs = await evalHistories(series, filter, each);
  const found = groupBy(runs, seriesOf);
  const isCut = (run: EvalRun): boolean => found.get(seriesOf(run))?.length === each;
  const [cut, whole] = [series.filter(isCut), runs.filter((run) => !isCut(run))];
  const left = budget - whole.length;
  if (cut.length === 0 || left < cut.length * (each + 1)) return { runs, truncated: cut.length > 0 };
  const longer = await historiesOf(cut, filter, left);
  return { ...longer, runs: [...whole, ...longer.runs] };
}

async function viewOf(
  latestRuns: EvalRun[],
  filter: EvalFilter,
  most: number,
): Promise<Omit<Accuracy, "onOtherBranches">> {
  const read = (runs: EvalRun[]): Eval[] => runs.map((run) => evalOf(run, filter.score));
  const hasScore = ({ scores }: EvalRun): boolean => scores.some((score) => scoreName(score) === filter.score);
  const latest = read(filter.score ? latestRuns.filter(hasScore) : latestRuns);
  const scored = standingEvals(latest).flatMap(({ run, measure }) => (measure ? [run] : []));
  const unscored = read(await unscoredRunsAfter(scored, filter));
  const standing = standingEvals(uniqBy([...latest, ...unscored], ({ run }) => run.id));

  const charts = chartsOf(standing);
  const drawn = charts.slice(0, most);
  const keys = new Set(drawn.flat().map(chartKey));
  const series = latest.flatMap((each) => (each.measure && keys.has(chartKey(each)) ? [each.run] : []));
  const { runs, truncated } = await historiesOf(uniqBy(series, seriesOf), filter, MOST_POINTS);
  const models = drawCharts(drawn, read(runs));

  const words = lastWords(standing).map(({ shown }) => shown);
  const counts = { below: 0, dropped: 0, failed: 0, invalid: 0, unscored: 0, meets: 0, ungated: 0, shortened: 0 };
  for (const { status } of words) counts[status]++;
  const newestFirst = latestRuns.toSorted((a, b) => b.startedAt.localeCompare(a.startedAt));
  return {
    scoreNames: uniq(newestFirst.flatMap(({ scores }) => scores.map(scoreName))).slice(0, MOST_SCORE_NAMES),
    truncated,
    counts,
    problems: words.filter(({ status }) => isProblem(status)),
    tightest: words.find(({ status }) => status === "meets") ?? null,
    moreModels: Math.max(charts.length, models.length) > most,
    models: models.slice(0, most),
  };
}

export async function accuracyView({ models, ...asked }: AccuracyQuery): Promise<Accuracy> {
  const runs = await latestEvals(asked);
  const triesOthers = runs.length === 0 && !asked.branch && !asked.branchRole && !asked.build;
  const filter = triesOthers ? { ...asked, branchRole: "other" } : asked;
  const shown = triesOthers ? await latestEvals(filter) : runs;
  return { ...(await viewOf(shown, filter, models)), onOtherBranches: triesOthers && shown.length > 0 };
}
