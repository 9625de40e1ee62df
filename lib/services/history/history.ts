import { judgeSeries } from "@/lib/analysis/regression/series";
import { episodesOf, onsetOf, whatDiffers } from "@/lib/analysis/triage/episodes";
import { asideReason, type Standing, toHistoryRun } from "@/lib/analysis/triage/history-run";
import { isPresent } from "@/lib/domain/collections";
import type { Judgement } from "@/lib/domain/judgement";
import { limitsOn, type MetricLimit, scoreThreshold } from "@/lib/domain/metric-limits";
import { SCORE_KEY } from "@/lib/domain/metrics";
import { orNotFound } from "@/lib/domain/problem";
import { hasProfile } from "@/lib/domain/profile";
import type { BriefRun } from "@/lib/domain/run";
import type { History, TrendPoint } from "@/lib/domain/trends";
import { findCase } from "@/lib/store/cases";
import { caseRuns } from "@/lib/store/runs/history";
import { runsWithIds } from "@/lib/store/runs/read";
import { readSettings } from "@/lib/store/settings";
import { judgeStaleRuns } from "./rejudge";

const MOST_POINTS = 5000;

export function trendPoint(
  run: Pick<BriefRun, "id" | "startedAt" | "build"> & Standing,
  { value, status, reference, limit, change }: Omit<Judgement, "explanation">,
): TrendPoint {
  const { id, startedAt, build, verdict } = run;
  return { runId: id, startedAt, build, verdict, value, status, reference, limit, change, aside: asideReason(run) };
}

export function usualMetric(runs: BriefRun[]): string {
  const measured = runs.findLast((run) => Object.keys(run.metrics).length > 0);
  return measured
    ? "output_throughput" in measured.metrics
      ? "output_throughput"
      : (Object.keys(measured.metrics)[0] ?? SCORE_KEY)
    : SCORE_KEY;
}

function limitsInForce(run: BriefRun, metric: string): MetricLimit[] {
  const threshold = metric === SCORE_KEY && !run.gatedScore?.lowerIsBetter ? scoreThreshold(run) : null;
  return limitsOn(threshold === null ? run : { max: run.max, min: { [SCORE_KEY]: threshold } }, metric);
}

/** A run that recorded no image or profile leaves the last known one standing. */
function markersOf(runs: BriefRun[]): History["markers"] {
  let known: Pick<BriefRun, "image" | "profile" | "env"> = { image: null, profile: {}, env: {} };
  return runs.flatMap((run) => {
    const differences = whatDiffers(known, run);
    known = {
      image: run.image ?? known.image,
      profile: hasProfile(run.profile) ? run.profile : known.profile,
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
  await judgeStaleRuns(found.id);
  const runs = await caseRuns(found.id, query.metric, query.to, MOST_POINTS);
  const metric = query.metric ?? usualMetric(runs);
  const byId = new Map(runs.map((run) => [run.id, run]));
  const series = judgeSeries(runs.map(toHistoryRun), metric);
  const judgements = new Map(series.points.map(({ run, judgement }) => [run.id, judgement]));
  const judged = series.points.map(({ run }) => byId.get(run.id)).filter(isPresent);
  const episodes = episodesOf(
    judged.filter((run) => asideReason(run) === null),
    metric,
    (run) => judgements.get(run.id),
  );
  const onsetOfRun = new Map(episodes.flatMap(({ runIds, firstBad }) => runIds.map((runId) => [runId, firstBad.id])));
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
      const [limits, onset] = [limitsInForce(run, metric), onsetOfRun.get(run.id) ?? null];
      return [{ ...trendPoint(run, judgement), explanation: judgement.explanation, limits, onset }];
    }),
    changePoints: series.changePoints.filter(isShown),
    markers: markersOf(judged.filter((run) => asideReason({ ...run, verdict: "pass" }) === null)).filter(isShown),
    onsets: episodes.map((episode) => onsetOf(episode, repositoryUrl)),
    truncated: runs.length === MOST_POINTS,
  };
}
