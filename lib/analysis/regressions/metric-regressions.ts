import type { Judgement } from "@/lib/domain/regressions/judgement";
import type { MetricRegression } from "@/lib/domain/regressions/regression";
import type { FirstBadBuild, RunRef } from "@/lib/domain/regressions/trends";
import type { RunSummary } from "@/lib/domain/runs/run";
import { type Difference, differences, settingsConflicts } from "@/lib/domain/runs/serving-settings";
import { betterDirection, measureAlike, runValue } from "./detector/headline";

/** Where a case stood before some of its runs, so that its episodes can be followed on without reading it all again. */
export interface Earlier {
  /** The latest usable runs, oldest first. */
  runs: RunSummary[];
  /** The episodes that had not recovered, oldest first. */
  standing: MetricRegression[];
}

const scored = (run: RunSummary): { metrics: RunSummary["metrics"]; score: RunSummary["gatedScore"] } => ({
  metrics: run.metrics,
  score: run.gatedScore,
});

/**
 * `runs` are one case's usable runs, oldest first. A lasting fall is flagged on several nights until the reference
 * follows it, and is still one episode. It ends only when the value is back, however far the reference has moved.
 */
export function metricRegressionsOf(
  runs: RunSummary[],
  metric: string,
  judgementOf: (run: RunSummary) => Judgement | undefined,
  earlier: Earlier = { runs: [], standing: [] },
): MetricRegression[] {
  const episodes = earlier.standing.filter((episode) => episode.metric === metric).map((episode) => ({ ...episode }));
  let previous = earlier.runs.findLast((run) => runValue(scored(run), metric) !== null) ?? null;
  for (const run of runs) {
    const value = runValue(scored(run), metric);
    if (value === null) continue;
    const sign = betterDirection(scored(run), metric) === "lower" ? 1 : -1;
    const isWorseThan = (level: number | null, limit: number | null): boolean =>
      sign * (value / (level ?? value) - 1) > (limit ?? 0);
    const comparable = ({ firstBad }: MetricRegression): boolean =>
      settingsConflicts(firstBad.profile, run.profile).length === 0 &&
      measureAlike(scored(firstBad), scored(run), metric);
    const open = episodes.filter((episode) => !episode.recoveredIn && comparable(episode));
    for (const episode of open)
      if (!isWorseThan(episode.judgement.reference, episode.judgement.limit)) episode.recoveredIn = run;
    const current = open.findLast((episode) => !episode.recoveredIn);
    const judgement = judgementOf(run);
    const fellFurther = !current || isWorseThan(current.judgement.value, judgement?.limit ?? null);
    if (judgement?.status === "regressed" && fellFurther)
      episodes.push({ metric, lastGood: previous, firstBad: run, judgement, runIds: [run.id], recoveredIn: null });
    else current?.runIds.push(run.id);
    previous = run;
  }
  return episodes;
}

export function runRef({ id, build, commit, startedAt }: RunSummary): RunRef {
  return { runId: id, build, commit, startedAt };
}

/** The image, the serving settings and the dependencies. What one of the runs did not record is no difference. */
export function whatDiffers(
  base: Pick<RunSummary, "image" | "profile" | "env">,
  head: Pick<RunSummary, "image" | "profile" | "env">,
): Difference[] {
  const image =
    base.image && head.image && base.image !== head.image ? [{ key: "image", base: base.image, head: head.image }] : [];
  const prefixed = (prefix: string, found: Difference[]): Difference[] =>
    found.map((each) => ({ ...each, key: `${prefix}.${each.key}` }));
  const env = differences(base.env, head.env).filter((each) => each.base !== null && each.head !== null);
  return [...image, ...prefixed("profile", settingsConflicts(base.profile, head.profile)), ...prefixed("env", env)];
}

export function firstBadBuildOf(
  { lastGood, firstBad }: Pick<MetricRegression, "lastGood" | "firstBad">,
  repositoryUrl: string | null,
): FirstBadBuild {
  const [from, to] = [lastGood?.commit, firstBad.commit];
  const repository = repositoryUrl?.replace(/(?:\.git)?\/*$/, "");
  const commitRange =
    repository && from && to && from !== to
      ? `${repository}${/gitlab/i.test(repository) ? "/-" : ""}/compare/${encodeURIComponent(from)}...${encodeURIComponent(to)}`
      : null;
  return {
    lastGood: lastGood && runRef(lastGood),
    firstBad: runRef(firstBad),
    commitRange,
    differences: lastGood ? whatDiffers(lastGood, firstBad) : [],
  };
}
