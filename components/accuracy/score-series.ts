import { type PlotPoint, type PlotSeries, provenanceRows } from "@/components/charts/series";
import { runLink } from "@/lib/client/links";
import { groupBy } from "@/lib/domain/collections";
import { DAY_MS, formatCount, formatMargin, formatScore, plural } from "@/lib/domain/display";
import type { Accuracy, ScorePoint } from "@/lib/domain/views";

export type ModelScores = Accuracy["models"][number];
export type Panel = ModelScores["panels"][number];

/** Past this many cases, lines would only tangle, and the points stand alone. */
const MOST_JOINED = 4;

export function scoreWithError({ value, stderr }: Pick<ScorePoint, "value" | "stderr">): string {
  return `${formatScore(value)}${stderr ? ` ± ${formatScore(stderr)}` : ""}`;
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
          ["Threshold", formatScore(score.threshold)],
          ["Margin", formatMargin(score.margin)],
        ];
  return {
    id: score.id,
    href: runLink(score.id),
    x: Date.parse(score.startedAt),
    y: score.value,
    error: errorBars ? score.stderr : null,
    mark: score.below ? "bad" : score.limited ? "aside" : undefined,
    label: score.below ? formatScore(score.value) : undefined,
    rows: [
      ["Score", scoreWithError(score)],
      ...gate,
      ["Samples", `${describeSamples(score)}${score.limited ? " (limited)" : ""}`],
      ...provenanceRows(score),
    ],
  };
}

export function scoreSeries({ hardware, points }: Panel, errorBars = true): PlotSeries[] {
  const cases = [...groupBy(points, (point) => point.caseId)];
  return cases.map(([key, own], index) => ({
    key,
    hardware,
    label: own[0]?.setup ?? "",
    line: cases.length <= MOST_JOINED ? index : undefined,
    points: own.map((score) => pointOf(score, errorBars)),
  }));
}

/** The threshold as it was at each time, carried to both edges of the chart. Where cases differ, it is the strictest. */
export function thresholdSteps(points: ScorePoint[]): { x: number; y: number }[] {
  const gated = points.filter(({ threshold }) => threshold !== null);
  const steps = [...groupBy(gated, ({ build, startedAt }) => build ?? startedAt).values()].map((own) => ({
    x: Date.parse(own[0]?.startedAt ?? ""),
    y: Math.max(...own.map(({ threshold }) => threshold ?? 0)),
  }));
  const [first, last] = [steps[0], steps.at(-1)];
  const margin = 366 * DAY_MS;
  return first && last ? [{ ...first, x: first.x - margin }, ...steps, { ...last, x: last.x + margin }] : [];
}
