/** A configuration, as the parts of the page name it, link to it and export it. */

import { uniq } from "es-toolkit";
import { formatValue } from "@/components/runs/dimension-words";
import type { Exploration, Point } from "@/lib/domain/explore/explore";
import { limitInWords, nameOfLimit } from "@/lib/domain/explore/limits";
import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { amountOf, configurationInWords, labelOf } from "@/lib/domain/explore/words";
import type { MetricLimit } from "@/lib/domain/gates/metric-limits";
import type { Value } from "@/lib/domain/runs/dimensions";
import { DASH } from "@/lib/util/display";
import { clip } from "@/lib/util/text";

/** Its latest run stands for it. */
export const idOf = ({ runIds }: Point): string => runIds.at(-1) ?? "";

export const nameOfPoint = ({ varies }: Exploration, { values }: Point): string => configurationInWords(varies, values);

export const limitsOnKey = (limits: MetricLimit[], key: string): MetricLimit[] =>
  limits.filter(({ metric }) => metric === key);

export const valueAt = ({ values, measures }: Point, key: string): Value =>
  values[key] ?? measures[key]?.median ?? null;

export function formatMeasure({ measures }: Point, key: string, limits: MetricLimit[]): string {
  const measure = measures[key];
  return measure ? amountOf(dimensionOrMetric(key), measure.median, limitsOnKey(limits, key)) : DASH;
}

export function titleOf(key: string): string {
  return [labelOf(key), dimensionOrMetric(key).unit].filter(Boolean).join(" · ");
}

export function csvRows({ points, failedPoints, measures, view, best }: Exploration): Record<string, unknown>[] {
  return [...points, ...failedPoints].map((point, at) => ({
    rank: best && point.meets && point.y !== null ? at + 1 : null,
    ...point.values,
    ...Object.fromEntries(
      uniq(measures).flatMap((key) => [
        [key, point.measures[key]?.median],
        [`${key} least`, point.measures[key]?.least],
        [`${key} most`, point.measures[key]?.most],
      ]),
    ),
    meets: point.meets,
    unmet: point.unmet.join(" "),
    ...(view.better && { onFrontier: point.onFrontier }),
    repeats: at < points.length ? point.runIds.length : 0,
    failed: point.failed,
    source: point.source,
    runIds: point.runIds.join(" "),
  }));
}

const MOST_TOOLTIP_SETTINGS = 8;

export function tooltipRows(
  { varies, measures, failedPoints }: Exploration,
  point: Point,
  limits: MetricLimit[],
): [string, string][] {
  const { values, runIds, unmet, failed } = point;
  const settings = varies.filter((key) => values[key] !== null).slice(0, MOST_TOOLTIP_SETTINGS);
  const missed = limits.filter((limit) => unmet.includes(nameOfLimit(limit)));
  return [
    ...settings.map((key): [string, string] => [
      clip(labelOf(key), 24),
      formatValue(dimensionOrMetric(key), values[key]),
    ]),
    ...measures.map((key): [string, string] => [clip(labelOf(key), 26), formatMeasure(point, key, limits)]),
    [
      "Runs",
      failedPoints.includes(point)
        ? `${failed}, all failed`
        : failed > 0
          ? `${runIds.length}, and ${failed} failed`
          : String(runIds.length),
    ],
    ...missed.map((limit): [string, string] => ["Misses", limitInWords(limit)]),
  ];
}
