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
  const unsound = !countsFor("numbers", run) ? run.verdict : run.cutDown && "cut-down";
  const [value, limits] = [run.metrics[metric], limitsAt(run, metric)];
  const remark = unsound ?? (run.regressed ? "regressed" : null);
  return {
    id: run.id,
    href: runLink(run.id),
    x: xOf(run, view),
    y: value ?? null,
    mark: breachesAny(value, limits) ? "breach" : unsound ? "aside" : undefined,
    rows: [
      [label, withUnit(value, unit, limits)],
      ...limitRows(limits, unit),
      ["Concurrency", formatCount(run.concurrency)],
      ...provenanceRows(run),
      ...(remark ? [["Run", capitalised(remark)] as [string, string]] : []),
    ],
  };
}

export function isShown(setup: PerformanceCurve, view: View): boolean {
  return view === "curve" ? setup.drawn : setup.overTime.length > 0;
}

/** A line for each chosen setup. Against concurrency the others stay as pale points, so that nothing is hidden. */
export function curveSeries(setups: PerformanceCurve[], metric: string, view: View): PlotSeries[] {
  return setups
    .map((setup) => ({
      key: setup.key,
      label: setup.label,
      hardware: setup.hardware,
      ...(isShown(setup, view) ? { line: setup.line } : { dim: true }),
      points: setup[view].map((run) => pointOf(run, metric, view)).filter(({ x }) => Number.isFinite(x)),
    }))
    .filter(({ points }) => points.length > 0)
    .sort((a, b) => Number("line" in a) - Number("line" in b));
}

/** Of the setups that have a line. */
export function curveLimits(setups: PerformanceCurve[], metric: string, view: View): LimitTrack[] {
  return setups
    .filter((setup) => isShown(setup, view))
    .map((setup) => ({
      name: setup.hardware,
      steps: setup[view]
        .map((run) => ({ x: xOf(run, view), y: run.metrics[metric], limits: limitsAt(run, metric) }))
        .filter(({ x, y }) => Number.isFinite(x) && y !== undefined),
    }))
    .filter(({ steps }) => steps.length > 0);
}

/** Why a chart has nothing to show. */
export function whyEmpty(setups: PerformanceCurve[], metric: string, view: View): string {
  const { family, label, stat } = metricInfo(metric);
  const runs = setups.flatMap((setup) => setup[view]);
  const stats = uniq(
    [...runs, ...setups.flatMap(({ curve }) => curve)]
      .flatMap((run) => Object.keys(run.metrics).map(metricInfo))
      .filter((info) => info.family === family && info.stat !== stat)
      .map((info) => info.stat),
  ).filter(isPresent);
  if (runs.length === 0) return "No run has this concurrency.";
  if (view === "curve" && runs.every((run) => run.concurrency === null))
    return "These runs set no concurrency, so they appear only over time.";
  if (stat && stats.length > 0) return `These runs do not report ${label}, only ${listInWords(stats.sort())}.`;
  if ((family === "ttft" || family === "tpot") && setups.some((setup) => setup.streaming === false))
    return `These runs were not streamed, so they have no ${metricInfo(family).label}. End-to-end latency covers the whole request.`;
  return family.endsWith("_per_gpu")
    ? "These runs have no GPU count. Give the gpus field, or mend it on a run's page."
    : `These runs do not report ${metricInfo(family).label}.`;
}
