import { judgeSeries } from "@/lib/analysis/regressions/detector/series";
import { asideReason, type Standing, toHistoryRun } from "@/lib/analysis/regressions/history-run";
import { firstBadBuildOf, metricRegressionsOf, whatDiffers } from "@/lib/analysis/regressions/metric-regressions";
import { limitsOn, type MetricLimit, scoreThreshold } from "@/lib/domain/gates/metric-limits";
import type { Judgement } from "@/lib/domain/regressions/judgement";
import type { History, TrendPoint } from "@/lib/domain/regressions/trends";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { RunSummary } from "@/lib/domain/runs/run";
import { hasServingSettings } from "@/lib/domain/runs/serving-settings";
import { findCase } from "@/lib/store/runs/cases";
import { caseRuns } from "@/lib/store/runs/history";
import { runsWithIds } from "@/lib/store/runs/read";
import { readSettings } from "@/lib/store/settings/settings";
import { isPresent } from "@/lib/util/collections";
import { orNotFound } from "@/lib/util/problem";

const MOST_POINTS = 5000;

export function trendPoint(
  run: Pick<RunSummary, "id" | "startedAt" | "build"> & Standing,
  { value, status, reference, limit, change }: Omit<Judgement, "explanation">,
): TrendPoint {
  const { id, startedAt, build, verdict } = run;
  return { runId: id, startedAt, build, verdict, value, status, reference, limit, change, aside: asideReason(run) };
}

export function usualMetric(runs: RunSummary[]): string {
  const measured = runs.findLast((run) => Object.keys(run.metrics).length > 0);
  return measured
    ? "output_throughput" in measured.metrics
      ? "output_throughput"
      : (Object.keys(measured.metrics)[0] ?? SCORE_KEY)
    : SCORE_KEY;
}

function limitsInForce(run: RunSummary, metric: string): MetricLimit[] {
  const threshold = metric === SCORE_KEY && !run.gatedScore?.lowerIsBetter ? scoreThreshold(run) : null;
  return limitsOn(threshold === null ? run : { max: run.max, min: { [SCORE_KEY]: threshold } }, metric);
}

/** A run that recorded no image or profile leaves the last known one standing. */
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

export async function caseHistory(
  id: string,
  query: { metric?: string; from?: string; to?: string },
): Promise<History> {
  const found = orNotFound(await findCase(id), `case ${id}`);
  const runs = await caseRuns(found.id, query.metric, query.to, MOST_POINTS);
  const metric = query.metric ?? usualMetric(runs);
  const byId = new Map(runs.map((run) => [run.id, run]));
  const series = judgeSeries(runs.map(toHistoryRun), metric);
  const judgements = new Map(series.points.map(({ run, judgement }) => [run.id, judgement]));
  const judged = series.points.map(({ run }) => byId.get(run.id)).filter(isPresent);
  const episodes = metricRegressionsOf(
    judged.filter((run) => asideReason(run) === null),
    metric,
    (run) => judgements.get(run.id),
  );
  const firstBadOfRun = new Map(
    episodes.flatMap(({ runIds, firstBad }) => runIds.map((runId) => [runId, firstBad.id])),
  );
  const shown = judged.filter((run) => !query.from || Date.parse(run.startedAt) >= Date.parse(query.from));
  const isShown = ({ runId }: { runId: string }): boolean => shown.some((run) => run.id === runId);
  const [latest] = await runsWithIds(
    runs
      .filter((run) => Object.keys(run.metrics).length > 0)
      .slice(-1)
      .map((run) => run.id),
  );
  const repositoryUrl = episodes.length > 0 ? (await readSettings()).general.repositoryUrl : null;
  return {
    case: { ...found, test: runs.at(-1)?.test ?? found.test },
    metric,
    metrics: [...Object.keys(latest?.metrics ?? {}), ...(runs.some((run) => run.gatedScore) ? [SCORE_KEY] : [])],
    points: shown.flatMap((run) => {
      const judgement = judgements.get(run.id);
      if (!judgement) return [];
      const [limits, onset] = [limitsInForce(run, metric), firstBadOfRun.get(run.id) ?? null];
      return [{ ...trendPoint(run, judgement), explanation: judgement.explanation, limits, onset }];
    }),
    changePoints: series.changePoints.filter(isShown),
    markers: markersOf(judged.filter((run) => asideReason({ ...run, verdict: "pass" }) === null)).filter(isShown),
    onsets: episodes.map((episode) => firstBadBuildOf(episode, repositoryUrl)),
    truncated: runs.length === MOST_POINTS,
  };
}
