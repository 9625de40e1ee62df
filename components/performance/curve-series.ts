import { uniq } from "es-toolkit";
import type { LimitTrack } from "@/components/charts/limit-lines";
import { limitRows, type PlotPoint, type PlotSeries, provenanceRows, withUnit } from "@/components/charts/series";
import { runLink } from "@/lib/client/links";
import { breachesAny, type Limit } from "@/lib/domain/gates/metric-limits";
import type { PerformanceCurve, PlottedRun } from "@/lib/domain/performance/performance";
import { countsFor } from "@/lib/domain/runs/counting";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { isPresent } from "@/lib/util/collections";
import { formatCount } from "@/lib/util/display";
import { capitalised, listInWords } from "@/lib/util/text";

export type View = "curve" | "overTime";

const xOf = (run: PlottedRun, view: View): number =>
  view === "curve" ? (run.concurrency ?? Number.NaN) : Date.parse(run.startedAt);
const limitsAt = (run: PlottedRun, metric: string): Limit[] => run.limits.filter((each) => each.metric === metric);

function pointOf(run: PlottedRun, metric: string, view: View): PlotPoint {
  const { label, unit } = metricInfo(metric);
  const uncounted = !countsFor("numbers", run) ? run.verdict : run.cutDown && "shortened";
  const [value, limits] = [run.metrics[metric], limitsAt(run, metric)];
  const remark = uncounted ?? (run.regressed ? "regressed" : null);
  return {
    id: run.id,
    run,
    href: runLink(run.id),
    x: xOf(run, view),
    y: value ?? null,
    mark: breachesAny(value, limits) ? "breach" : uncounted ? "aside" : undefined,
    rows: [
      [label, withUnit(value, unit, limits)],
      ...limitRows(limits, unit),
      ["Concurrency", formatCount(run.concurrency)],
      ...provenanceRows(run),
      ...(remark ? [["Run", capitalised(remark)] as [string, string]] : []),
    ],
  };
}

export function isShown(curve: PerformanceCurve, view: View): boolean {
  return view === "curve" ? curve.drawn : curve.overTime.length > 0;
}

/** A line for each chosen curve. Against concurrency the others stay as pale points, so that nothing is hidden. */
export function curveSeries(curves: PerformanceCurve[], metric: string, view: View): PlotSeries[] {
  return curves
    .map((curve) => ({
      key: curve.key,
      label: curve.label,
      hardware: curve.hardware,
      ...(isShown(curve, view) ? { line: curve.line } : { dim: true }),
      points: curve[view].map((run) => pointOf(run, metric, view)).filter(({ x }) => Number.isFinite(x)),
    }))
    .filter(({ points }) => points.length > 0)
    .sort((a, b) => Number("line" in a) - Number("line" in b));
}

/** Of the curves that have a line. */
export function curveLimits(curves: PerformanceCurve[], metric: string, view: View): LimitTrack[] {
  return curves
    .filter((curve) => isShown(curve, view))
    .map((curve) => ({
      name: curve.hardware,
      steps: curve[view]
        .map((run) => ({ x: xOf(run, view), y: run.metrics[metric], limits: limitsAt(run, metric) }))
        .filter(({ x, y }) => Number.isFinite(x) && y !== undefined),
    }))
    .filter(({ steps }) => steps.length > 0);
}

/** Why a chart has nothing to show. */
export function whyEmpty(curves: PerformanceCurve[], metric: string, view: View): string {
  const { family, label, stat } = metricInfo(metric);
  const runs = curves.flatMap((curve) => curve[view]);
  const stats = uniq(
    [...runs, ...curves.flatMap(({ curve }) => curve)]
      .flatMap((run) => Object.keys(run.metrics).map(metricInfo))
      .filter((info) => info.family === family && info.stat !== stat)
      .map((info) => info.stat),
  ).filter(isPresent);
  if (runs.length === 0) return "No run has this concurrency.";
  if (view === "curve" && runs.every((run) => run.concurrency === null))
    return "These runs set no concurrency, so they appear only over time.";
  if (stat && stats.length > 0) return `These runs do not report ${label}, only ${listInWords(stats.sort())}.`;
  if ((family === "ttft" || family === "tpot") && curves.some((curve) => curve.streaming === false))
    return `These runs were not streamed, so they have no ${metricInfo(family).label}. End-to-end latency covers the whole request.`;
  return family.endsWith("_per_gpu")
    ? "These runs have no GPU count. Give the gpus field, or edit it on a run's page."
    : `These runs do not report ${metricInfo(family).label}.`;
}
