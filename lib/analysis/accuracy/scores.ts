import { minBy, pick, sumBy, uniq } from "es-toolkit";
import { chooseScore, scoreName } from "@/lib/analysis/gates/choose-score";
import { isAbove } from "@/lib/analysis/gates/gate";
import type { Accuracy, ScorePoint } from "@/lib/domain/accuracy/accuracy";
import { scoreThreshold } from "@/lib/domain/gates/metric-limits";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import { caseDetail } from "@/lib/domain/runs/case-label";
import { modelKey } from "@/lib/domain/runs/names";
import type { RunSummary, Score } from "@/lib/domain/runs/run";
import { groupBy } from "@/lib/util/collections";
import { formatDate } from "@/lib/util/display";

type ScoredRun = RunSummary & { scores: Score[] };

function pointOf(run: ScoredRun, score: Score, value: number): ScorePoint {
  // A threshold is of the gated score, and says nothing of the run's other ones.
  const threshold =
    run.gatedScore && scoreName(run.gatedScore) === scoreName(score) && !score.lowerIsBetter
      ? scoreThreshold(run)
      : null;
  const underFullSize = score.samples !== null && run.fullSize.samples !== null && score.samples < run.fullSize.samples;
  return {
    ...pick(run, ["id", "caseId", "build", "startedAt", "hardware"]),
    ...pick(score, ["stderr", "samples"]),
    fullSamples: score.fullSamples ?? run.fullSize.samples,
    setup: caseDetail({ ...run, kind: "perf" }),
    value,
    threshold,
    margin: threshold === null ? null : value - threshold,
    below: threshold !== null && isAbove(threshold, value),
    limited: score.limit !== undefined || underFullSize || Boolean(run.cutDown?.match(/sample|limit/)),
  };
}

function panelOf(hardware: string | null, points: ScorePoint[]): Accuracy["models"][number]["panels"] {
  const last = points.at(-1);
  const ofLastBuild = points.filter((point) => (last?.build ? point.build === last.build : point === last));
  const latest = minBy(ofLastBuild, (point) => point.margin ?? point.value);
  return latest ? [{ hardware, points, latest }] : [];
}

/**
 * A threshold that changes is a step in one chart. Cases held to different thresholds at the same time, such as a
 * stress test's floor and an eval's, get a chart each, or the line would be wrong for one of them.
 */
function byThreshold<T extends { point: ScorePoint }>(entries: T[]): T[][] {
  const gated = entries.map(({ point }) => point).filter(({ threshold }) => threshold !== null);
  const builds = [...groupBy(gated, ({ build, startedAt }) => build ?? formatDate(startedAt)).values()];
  if (builds.every((own) => uniq(own.map(({ threshold }) => threshold)).length === 1)) return [entries];
  const latest = new Map(gated.map(({ caseId, threshold }) => [caseId, threshold]));
  return [...groupBy(entries, ({ point }) => latest.get(point.caseId)).values()];
}

/** `runs` are oldest first. Models with a score under its threshold come first, and then those on the most hardware. */
export function accuracyPanels(runs: ScoredRun[], wanted: string | undefined): Omit<Accuracy, "truncated"> {
  const scoreNames = uniq(runs.toReversed().flatMap((run) => run.scores.map(scoreName))).slice(0, 300);
  const named = (run: ScoredRun, name: string | undefined): Score | null =>
    chooseScore(
      run.scores.filter((score) => scoreName(score) === name),
      null,
      "final",
    ).score;
  const entries = runs.flatMap((run) => {
    const score = wanted
      ? named(run, wanted)
      : (run.gatedScore ?? named(run, run.scores[0] && scoreName(run.scores[0])));
    return score && score.value !== null ? [{ run, score, point: pointOf(run, score, score.value) }] : [];
  });
  const measureOf = ({ run, score }: (typeof entries)[number]): string =>
    `${modelKey(run.model ?? "")} ${scoreName({ ...score, task: score.task.replace(/^gsm8k_local$/, "gsm8k") })}`;
  const groups = [...groupBy(entries, measureOf).values()].flatMap(byThreshold);
  const models = groups.flatMap((own) =>
    own.slice(-1).map(({ run, score }) => ({
      model: run.model,
      score: scoreName(score),
      lowerIsBetter: Boolean(score.lowerIsBetter),
      panels: [
        ...groupBy(
          own.map(({ point }) => point),
          (point) => point.hardware,
        ),
      ]
        .sort(([a], [b]) => compareHardware(a, b))
        .flatMap(([hardware, points]) => panelOf(hardware, points)),
    })),
  );
  const weight = ({ panels }: (typeof models)[number]): number =>
    sumBy(
      panels,
      ({ points, latest }) =>
        (latest.below ? 1e9 : 0) + (points.some(({ below }) => below) ? 1e7 : 0) + 1e5 + points.length,
    );
  return { scoreNames, models: models.sort((a, b) => weight(b) - weight(a)) };
}
