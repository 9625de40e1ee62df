import { takeRightWhile } from "es-toolkit";
import type { Judgement } from "@/lib/domain/regressions/judgement";
import type { Trend, TrendPoint } from "@/lib/domain/regressions/trends";
import { countsFor } from "@/lib/domain/runs/counting";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { timesIn } from "@/lib/domain/runs/position";
import type { RunSummary } from "@/lib/domain/runs/run";
import { asideReason, type Standing } from "./history-run";

type TrendRun = Standing & Pick<RunSummary, "id" | "position" | "startedAt" | "build">;

/** On the main branch, and neither excluded, a trial nor shortened. It may have failed. */
export const isInTrend = (run: Standing): boolean => countsFor("chart", run) && countsFor("tally", run);

/** `judged` are in the order of their positions. A late run of an old build is drawn with that build, so no line runs back. */
export function trendPoints(judged: { run: TrendRun; judgement: Omit<Judgement, "explanation"> }[]): TrendPoint[] {
  const late = new Set<TrendRun>();
  let next: string | undefined;
  for (const { run } of judged.toReversed()) {
    if (next && run.startedAt > next) late.add(run);
    else if (countsFor("reference", run)) next = run.startedAt;
  }
  let previous = "";
  return judged.map(({ run, judgement: { value, status, reference, limit, change } }) => {
    const { id: runId, position, startedAt, build, verdict } = run;
    const [aside, buildAt] = [asideReason(run), timesIn(position).buildFirstAt];
    const drawnAt = !late.has(run) ? startedAt : buildAt > previous ? buildAt : previous;
    if (aside === null) previous = drawnAt;
    return { runId, startedAt, drawnAt, build, verdict, value, status, reference, limit, change, aside };
  });
}

/** The failed and invalid runs that a case's history ends with. */
export function latestFailures(runs: TrendRun[]): Pick<Trend, "latestFailure"> & { failedInARow: number } {
  const failed = takeRightWhile(runs.filter(isInTrend), (run) => !countsFor("numbers", run));
  const last = failed.at(-1);
  if (!last) return { latestFailure: null, failedInARow: 0 };
  const { id: runId, build, startedAt, verdict } = last;
  return { latestFailure: { runId, build, startedAt, verdict }, failedInARow: failed.length };
}

/** `metrics` are those of a case's latest run that has any. */
export function usualMetric(metrics: RunSummary["metrics"] = {}): string {
  return "output_throughput" in metrics ? "output_throughput" : (Object.keys(metrics)[0] ?? SCORE_KEY);
}
