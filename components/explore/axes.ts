/** Where a point's values fall on a chart. */
import { uniq } from "es-toolkit";
import type { PlotAxis } from "@/components/charts/plot";
import { scaleAcross, suitedScale } from "@/components/charts/scales";
import { formatValue } from "@/components/runs/dimension-words";
import type { Exploration, Point } from "@/lib/domain/explore/explore";
import { betterOf, dimensionOrMetric, isOutcome } from "@/lib/domain/explore/values";
import type { MetricLimit } from "@/lib/domain/gates/metric-limits";
import { limitsOnKey, titleOf } from "./points";

export interface Axis extends PlotAxis {
  placeOf(point: Point): number | null;
  /** Whether a log scale could show every point. */
  mayBeLog: boolean;
}

/** A limit this many times beyond every point would flatten them, so the axis does not reach it. */
const FAR = 3;
const MOST_TICKS = 16;

/** It reaches the points of every panel, so that all panels have one scale. `chosen` is `log` or `linear`. */
export function axisOf(found: Exploration, name: "x" | "y", chosen: string | null, limits: MetricLimit[]): Axis {
  const [key, categories] = [found.view[name], found.categories[name]];
  const [dimension, title] = [dimensionOrMetric(key), titleOf(key)];
  if (categories) {
    const places = new Map(categories.map((value, at) => [value, at]));
    const names = categories.map((value) => (value === null ? "unset" : formatValue(dimension, value)));
    return { scale: "linear", title, names, mayBeLog: false, placeOf: (point) => places.get(point[name]) ?? null };
  }
  const placeOf = ({ [name]: value }: Point): number | null =>
    value === null ? null : dimension.type === "time" ? Date.parse(String(value)) : Number(value);
  const values = [...found.points, ...found.failedPoints].flatMap((point) => {
    const measure = point.measures[key];
    return measure ? [measure.least, measure.most] : (placeOf(point) ?? []);
  });
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (dimension.type === "time") return { scale: "time", title, include: [least, most], mayBeLog: false, placeOf };
  const [mayBeLog, isSetting] = [least > 0, !isOutcome(dimension)];
  const ticks = isSetting ? uniq(values).sort((a, b) => a - b) : [];
  const usual = isSetting ? scaleAcross(ticks) : betterOf(dimension) === "higher" ? "linear" : suitedScale(values);
  const scale = !mayBeLog || chosen === "linear" ? "linear" : chosen === "log" ? (isSetting ? "log2" : "log") : usual;
  const near = limitsOnKey(limits, key).flatMap(({ limit }) =>
    limit >= least / FAR && limit <= most * FAR ? limit : [],
  );
  return {
    scale,
    title,
    include: [least, most, ...near],
    ticks: isSetting && ticks.length <= MOST_TICKS ? ticks : undefined,
    mayBeLog,
    placeOf,
  };
}
