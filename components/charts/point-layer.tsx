"use client";

import { partition, uniqBy } from "es-toolkit";
import { type ReactNode, useEffect } from "react";
import { usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from "recharts";
import { useHardwareLooks } from "@/components/ui/hardware";
import { groupBy } from "@/lib/util/collections";
import { Dot } from "./dot";
import { barOf, isHollow, isRinged, type PlotPoint, type PlotSeries } from "./series";

export interface Placed {
  left: number;
  top: number;
  point: PlotPoint;
  series: PlotSeries;
}

const ABOVE_LINES = 700;
const MOST_POINTS = 500;
const MOST_MARKERS = 1000;
/** In square pixels. With less each, markers are a blot. */
const ROOM_FOR_A_MARKER = 150;
export const CHARACTER_WIDTH = 6.5;

/** A label keeps clear of a ring. */
const gapOf = (point: PlotPoint): number => (isRinged(point) ? 9 : 6);

/** Labels go up and to the right of their points, and one that would touch another label or point is left out. */
function readableLabels(placed: Placed[], right: number): Placed[] {
  const boxes = placed.map(({ left, top }) => ({ left: left - 3, right: left + 3, top: top - 3, bottom: top + 3 }));
  return placed.filter(({ left, top, point }) => {
    if (!point.label) return false;
    const box = {
      left: left + 5,
      right: left + gapOf(point) + 3 + point.label.length * CHARACTER_WIDTH,
      top: top - 16,
      bottom: top - 4,
    };
    const clear =
      box.right <= right + 12 &&
      !boxes.some(
        (other) => box.left < other.right && box.right > other.left && box.top < other.bottom && box.bottom > other.top,
      );
    return clear && boxes.push(box);
  });
}

/** Thousands of pale points take seconds to draw, and most lie on one another. Each can still be pointed at. */
function withoutCovered(placed: Placed[]): Placed[] {
  if (placed.length <= MOST_POINTS) return placed;
  return uniqBy(placed, (each) =>
    each.series.dim && !each.point.mark ? `${Math.round(each.left / 4)} ${Math.round(each.top / 4)}` : each,
  );
}

/** Where they are too many for markers, points are small dots with no bars, and all those of one colour are one element. */
function Crowd({ placed, colorOf }: { placed: Placed[]; colorOf(series: PlotSeries): string }): ReactNode {
  const isPale = ({ series, point }: Placed): boolean => Boolean(series.dim) || isHollow(point);
  const groups = groupBy(placed, (each) => `${isPale(each) ? 0 : 1} ${colorOf(each.series)}`);
  return [...groups.keys()].sort().map((key) => {
    const own = groups.get(key) ?? [];
    return (
      <path
        key={key}
        data-point=""
        d={own.map(({ left, top }) => `M${left.toFixed(1)} ${top.toFixed(1)}h0`).join("")}
        stroke={key.slice(2)}
        strokeOpacity={key.startsWith("0") ? 0.2 : 0.75}
        strokeWidth={4}
        strokeLinecap="round"
      />
    );
  });
}

interface PointLayerProps {
  series: PlotSeries[];
  selected?: string | null;
  /** Told where each point fell. */
  onPlaced(placed: Placed[]): void;
}

/** Markers, error bars and labels, over the lines. */
export function PointLayer({ series, selected, onPlaced }: PointLayerProps): ReactNode {
  const [xScale, yScale, area, lookOf] = [useXAxisScale(), useYAxisScale(), usePlotArea(), useHardwareLooks()];
  const placed = series.flatMap((each) =>
    each.points.flatMap((point): Placed[] => {
      const [left, top] = [xScale?.(point.x), point.y === null ? undefined : yScale?.(point.y)];
      return left === undefined || top === undefined || !Number.isFinite(left + top)
        ? []
        : [{ left, top, point, series: each }];
    }),
  );
  useEffect(() => onPlaced(placed));
  if (!area) return null;
  const crowded = (each: PlotSeries): boolean => each.line !== undefined && each.points.length > area.width / 9;
  const lookFor = ({ hardware, look, color }: PlotSeries) => ({ ...lookOf(hardware, look), ...(color && { color }) });
  const visible = withoutCovered(placed);
  const hasRoom = visible.length <= Math.min(MOST_MARKERS, (area.width * area.height) / ROOM_FOR_A_MARKER);
  const [marked, crowd] = partition(
    visible,
    ({ point }) => hasRoom || isRinged(point) || (Boolean(selected) && point.id === selected),
  );
  return (
    <ZIndexLayer zIndex={ABOVE_LINES}>
      <Crowd placed={crowd} colorOf={(own) => lookFor(own).color} />
      {marked
        .toSorted((a, b) => Number(isRinged(a.point)) - Number(isRinged(b.point)))
        .map(({ left, top, point, series: own }, index) => {
          const look = lookFor(own);
          const [from, to] = point.rangeX?.map((end) => xScale?.(end)) ?? [];
          const [low, high] = barOf(point)?.map((end) => yScale?.(end)) ?? [];
          return (
            <g key={index} fillOpacity={own.dim ? 0.3 : 1} strokeOpacity={own.dim ? 0.3 : 1}>
              {low !== high && (
                <path
                  d={`M${left} ${low}V${high}M${left - 2} ${low}h4M${left - 2} ${high}h4`}
                  stroke={look.color}
                  strokeOpacity={0.4}
                  fill="none"
                />
              )}
              {from !== to && <path d={`M${from} ${top}H${to}`} stroke={look.color} strokeOpacity={0.4} />}
              {point.id !== undefined && point.id === selected && (
                <circle cx={left} cy={top} r={11} fill="none" stroke="var(--accent)" strokeWidth={2} />
              )}
              <Dot x={left} y={top} point={point} look={look} size={own.dim ? 0.7 : crowded(own) ? 0.5 : 0.9} />
            </g>
          );
        })}
      {readableLabels(placed, area.x + area.width).map(({ left, top, point }) => (
        <text
          key={`${left} ${top}`}
          x={left + gapOf(point)}
          y={top - 6}
          fontSize={10}
          fill="var(--muted)"
          stroke="var(--surface)"
          strokeWidth={3}
          paintOrder="stroke"
        >
          {point.label}
        </text>
      ))}
    </ZIndexLayer>
  );
}
