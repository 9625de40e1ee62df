"use client";

import { sortBy, uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { Plot } from "@/components/charts/plot";
import type { PlotPoint } from "@/components/charts/series";
import { useHardwareLooks } from "@/components/ui/hardware";
import type { Exploration, Point } from "@/lib/domain/explore/explore";
import { dimensionOrMetric, isOutcome } from "@/lib/domain/explore/values";
import { figureOf } from "@/lib/domain/explore/words";
import type { MetricLimit } from "@/lib/domain/gates/metric-limits";
import { groupBy } from "@/lib/util/collections";
import type { Axis } from "./axes";
import type { Color } from "./colors";
import { idOf, limitsOnKey, tooltipRows } from "./points";
import { Underlay } from "./underlay";

/** More curves than this are a tangle, and only their points are drawn. */
const MOST_CURVES = 40;
const MOST_LABELLED = 60;
/** The share of a category's room that its points take. */
const SPREAD = 0.7;

export interface PanelProps {
  found: Exploration;
  axes: { x: Axis; y: Axis };
  colors: Color[];
  limits: MetricLimit[];
  selected?: string;
  onPick(id: string): void;
}

/** One chart of some of the points. Against categories, each colour has a place of its own, and a bar if it is alone there. */
export function Panel({
  found,
  points,
  label,
  height,
  axes,
  colors,
  limits,
  selected,
  onPick,
}: PanelProps & { points: Point[]; label: string; height: number }): ReactNode {
  const { view, along } = found;
  const failed = new Set(found.failedPoints);
  const lookOf = useHardwareLooks();
  const [isMeasuredX, y] = [isOutcome(dimensionOrMetric(view.x)), dimensionOrMetric(view.y)];
  const colorsAt = groupBy(axes.x.names ? points : [], axes.x.placeOf);
  const neighbours = new Map(
    [...colorsAt].map(([place, own]) => [place, uniq(own.map(({ color }) => color)).sort((a, b) => a - b)]),
  );
  const step = SPREAD / Math.max(1, ...[...neighbours.values()].map(({ length }) => length));
  const placed = points.flatMap((point) => {
    const [x, up] = [axes.x.placeOf(point), axes.y.placeOf(point)];
    const beside = neighbours.get(x) ?? [point.color];
    return x === null || up === null
      ? []
      : [{ point, x: x + step * (beside.indexOf(point.color) - (beside.length - 1) / 2), y: up }];
  });
  const hasBars = Boolean(axes.x.names) && !axes.y.names && uniq(placed.map(({ x }) => x)).length === placed.length;
  const curves = [
    ...groupBy(
      along && !axes.x.names ? placed.filter(({ point }) => !failed.has(point)) : [],
      ({ point }) => `${point.curve} ${point.color}`,
    ).values(),
  ]
    .filter(({ length }) => length > 1)
    .map((curve) => sortBy(curve, [(each) => (isMeasuredX ? Number(each.point.values[along ?? ""]) : each.x)]));
  const joined = curves.length <= MOST_CURVES ? curves : [];

  function labelFor(point: Point): string | undefined {
    const load = isMeasuredX && joined.length > 0 && placed.length <= MOST_LABELLED ? point.values[along ?? ""] : null;
    return load?.toString();
  }
  const rangeOf = ({ measures }: Point, key: string): [number, number] | undefined => {
    const { least = 0, most = 0 } = measures[key] ?? {};
    return least < most ? [least, most] : undefined;
  };
  const byColor = groupBy(placed, ({ point }) => point.color);
  const series = colors.map((color, at) => ({
    ...color,
    points: (byColor.get(at) ?? []).map(
      ({ point, ...place }): PlotPoint => ({
        ...place,
        id: idOf(point),
        mark: failed.has(point) ? "breach" : point.meets ? undefined : "aside",
        range: rangeOf(point, view.y),
        rangeX: rangeOf(point, view.x),
        error: point.measures[view.y]?.stderr,
        label: labelFor(point),
        // Thousands of tooltips would take longer to word than the chart does to draw.
        get rows() {
          return tooltipRows(found, point, limits);
        },
      }),
    ),
  }));
  const fromZero = axes.y.scale === "linear" && (hasBars || !isMeasuredX) && isOutcome(y) && y.unit !== "";
  return (
    <Plot
      label={label}
      height={height}
      series={series}
      x={axes.x}
      y={{ ...axes.y, include: [...(axes.y.include ?? []), ...(fromZero || hasBars ? [0] : [])] }}
      selected={selected}
      onSelect={({ id }) => id && onPick(id)}
    >
      <Underlay
        barWidth={step}
        figureOf={(value) => figureOf(y, value, limitsOnKey(limits, view.y))}
        drawn={colors.map(({ hardware, look, color }, at) => ({
          color: color ?? lookOf(hardware, look).color,
          curves: joined.filter(([first]) => first?.point.color === at),
          bars: (hasBars && byColor.get(at)?.filter(({ point }) => !failed.has(point))) || [],
        }))}
        frontier={sortBy(
          placed.filter(({ point }) => point.onFrontier),
          ["x"],
        )}
        limits={{ x: limitsOnKey(limits, view.x), y: limitsOnKey(limits, view.y) }}
      />
    </Plot>
  );
}
