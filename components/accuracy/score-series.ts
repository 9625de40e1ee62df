import type { LimitTrack } from "@/components/charts/limit-lines";
import { type PlotPoint, type PlotSeries, provenanceRows } from "@/components/charts/series";
import { runLink } from "@/lib/client/links";
import type { Accuracy, ScorePoint } from "@/lib/domain/accuracy/accuracy";
import { groupBy } from "@/lib/util/collections";
import { formatApart, formatCount, formatLimit, formatMargin, formatScore, plural } from "@/lib/util/display";

export type ModelScores = Accuracy["models"][number];
export type Panel = ModelScores["panels"][number];

/** Past this many cases, lines would only tangle, and the points stand alone. */
const MOST_JOINED = 4;

/** With enough digits to tell it from its threshold. */
export function scoreValue({ value, threshold }: Pick<ScorePoint, "value" | "threshold">): string {
  return threshold === null ? formatScore(value) : formatApart(value, threshold, 3);
}

export function scoreWithError(score: Pick<ScorePoint, "value" | "threshold" | "stderr">): string {
  return `${scoreValue(score)}${score.stderr ? ` ± ${formatScore(score.stderr)}` : ""}`;
}

/** Says "full set" only where the set's size is known and was reached. */
export function describeSamples({ samples, fullSamples, limited }: ScorePoint): string {
  if (samples === null) return "sample count not recorded";
  if (fullSamples !== null && samples < fullSamples)
    return `${formatCount(samples)} of ${plural(fullSamples, "sample")}`;
  return fullSamples === null || limited ? plural(samples, "sample") : `full set of ${formatCount(samples)}`;
}

function pointOf(score: ScorePoint, errorBars: boolean): PlotPoint {
  const gate: [string, string][] =
    score.threshold === null
      ? []
      : [
          ["Threshold", formatLimit(score.threshold)],
          ["Margin", formatMargin(score.margin)],
        ];
  return {
    id: score.id,
    href: runLink(score.id),
    x: Date.parse(score.startedAt),
    y: score.value,
    error: errorBars ? score.stderr : null,
    mark: score.below ? "bad" : score.limited ? "aside" : undefined,
    label: score.below ? scoreValue(score) : undefined,
    rows: [
      ["Score", scoreWithError(score)],
      ...gate,
      ["Samples", `${describeSamples(score)}${score.limited ? " (limited)" : ""}`],
      ...provenanceRows(score),
    ],
  };
}

export function scoreSeries({ hardware, branch, points }: Panel, errorBars = true): PlotSeries[] {
  const cases = [...groupBy(points, ({ caseId, test }) => `${branch} ${caseId} ${test}`)];
  return cases.map(([key, own], index) => ({
    key,
    hardware,
    label: [own[0]?.setup, branch].filter(Boolean).join(" · "),
    line: cases.length <= MOST_JOINED ? index : undefined,
    points: own.map((score) => pointOf(score, errorBars)),
  }));
}

/** The threshold as it was at each build. Where cases differ, it is the strictest. */
export function thresholdTrack(points: ScorePoint[]): LimitTrack {
  const gated = points.filter(({ threshold }) => threshold !== null);
  const builds = [...groupBy(gated, ({ build, startedAt }) => build ?? startedAt).values()];
  const steps = builds.flatMap((own) => {
    const limit = Math.max(...own.map(({ threshold }) => threshold ?? 0));
    return own.map(({ startedAt, value }) => ({
      x: Date.parse(startedAt),
      y: value,
      limits: [{ side: "min" as const, limit }],
    }));
  });
  return { steps: steps.sort((a, b) => a.x - b.x) };
}
