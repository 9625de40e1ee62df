"use client";

import clsx from "clsx";
import { useRouter } from "next/navigation";
import { memo, type ReactNode } from "react";
import { CartesianGrid, ComposedChart, Line, XAxis, YAxis } from "recharts";
import { HardwareName, useHardwareLooks } from "@/components/ui/hardware";
import { AXIS, GRID, Y_AXIS_WIDTH } from "./axis-style";
import { LimitLayer } from "./limit-layer";
import { type LimitTrack, limitsToReach } from "./limit-lines";
import { CHARACTER_WIDTH, type Placed, PointLayer } from "./point-layer";
import { type ScaleKind, scaleFor, scaleOfNames, withTicks } from "./scales";
import { barOf, DASHES, type PlotPoint, type PlotSeries } from "./series";
import { TooltipBox } from "./tooltip";
import { usePointing } from "./use-pointing";
import { useWidth } from "./use-width";

export interface PlotAxis {
  scale: ScaleKind;
  /** Values that the axis must reach besides the points': zero, a threshold, another chart's range. */
  include?: number[];
  title?: string;
  /** The places that were measured, in order. They are the ticks, if all of them fit. */
  ticks?: number[];
  /** Makes it an axis of categories, which stand at 0, 1, 2 and so on. */
  names?: string[];
}

export interface PlotProps {
  /** Names it for a screen reader. */
  label: string;
  series: PlotSeries[];
  x: PlotAxis;
  y: PlotAxis;
  limits?: LimitTrack[];
  height?: number;
  /** In place of following a point's link. */
  onSelect?(point: PlotPoint): void;
  selected?: string | null;
  /** Dragging across points calls this with the first and last x. */
  onZoom?(from: number, to: number): void;
  /** Recharts elements to draw under the points: a band, a marker. */
  children?: ReactNode;
}

const [NAMES_WIDTH, NAME_HEIGHT] = [160, 16];
/** For names that are too long to stand side by side. */
const SLANTED = { angle: -45, characters: 20, height: 76 };

type DrawingProps = Pick<PlotProps, "series" | "x" | "y" | "limits" | "selected" | "children"> & {
  width: number;
  height: number;
  onPlaced(placed: Placed[]): void;
};

/** Apart from Plot, so that moving the pointer draws only the tooltip again. */
const Drawing = memo(function Drawing({
  series,
  x,
  y,
  limits = [],
  selected,
  children,
  width,
  height,
  onPlaced,
}: DrawingProps): ReactNode {
  const lookOf = useHardwareLooks();
  const points = series.flatMap((each) => each.points);
  const left = y.names ? Math.min(NAMES_WIDTH, width / 3) : Y_AXIS_WIDTH;
  const round = scaleFor(
    x.scale,
    [...points.flatMap((point) => point.rangeX ?? point.x), ...(x.include ?? [])],
    Math.max(3, Math.floor((width - left) / (x.scale === "log2" ? 44 : 64))),
  );
  const room = width - left - 20;
  const isSlanted = x.names?.some(({ length }, _, all) => length * CHARACTER_WIDTH > room / all.length);
  const across = x.names
    ? scaleOfNames(x.names, room / NAME_HEIGHT, isSlanted ? SLANTED.characters : room)
    : x.ticks
      ? withTicks(round, x.scale, x.ticks, room)
      : round;
  const heights = points.flatMap((point) => barOf(point) ?? point.y ?? []);
  const extent = [...heights, ...(y.include ?? [])];
  const up = y.names
    ? scaleOfNames(y.names, height / NAME_HEIGHT - 3, left / CHARACTER_WIDTH - 1)
    : scaleFor(
        y.scale,
        [...extent, ...limitsToReach(limits, extent, y.scale === "log")],
        Math.max(3, Math.floor(height / 44)),
      );
  const axis = (kind: ScaleKind, { domain, ticks, format }: typeof up) =>
    ({
      ...AXIS,
      type: "number",
      scale: kind.startsWith("log") ? "log" : "linear",
      domain,
      ticks,
      tickFormatter: format,
      allowDataOverflow: true,
    }) as const;
  const title = x.title && {
    value: x.title,
    position: "insideBottom" as const,
    offset: 0,
    fill: "var(--muted)",
    fontSize: 11,
  };
  return (
    <ComposedChart
      width={width}
      height={height}
      // The axes are worked out here, and each line has its own data. Recharts only needs there to be some.
      data={points.slice(0, 1)}
      margin={{ top: 12, right: 20, bottom: 2, left: 0 }}
      accessibilityLayer={false}
      style={{ cursor: "inherit" }}
    >
      <CartesianGrid {...GRID} />
      <XAxis
        dataKey="x"
        {...axis(x.scale, across)}
        {...(x.names && { interval: 0 })}
        {...(isSlanted && { angle: SLANTED.angle, textAnchor: "end" as const })}
        height={(title ? 38 : 22) + (isSlanted ? SLANTED.height : 0)}
        label={title}
      />
      <YAxis dataKey="y" {...axis(y.scale, up)} {...(y.names && { interval: 0 })} width={left} axisLine={false} />
      {children}
      {series
        // Recharts gives a line of one point a dot of its own, which would blot the marker.
        .filter(({ line, points: own }) => line !== undefined && own.length > 1)
        .map(({ key, hardware, look, line = 0, points: own }) => (
          <Line
            key={key}
            data={own}
            dataKey="y"
            stroke={lookOf(hardware, look).color}
            strokeWidth={1.6}
            strokeDasharray={DASHES[line % DASHES.length]}
            dot={false}
            activeDot={false}
            isAnimationActive={false}
          />
        ))}
      <LimitLayer tracks={limits} />
      <PointLayer series={series} selected={selected} onPlaced={onPlaced} />
    </ComposedChart>
  );
});

/** Runs as points and lines, in their hardware's colour and marker. A click, or Enter, opens the nearest. */
export function Plot({ label, height = 240, onSelect, onZoom, ...drawing }: PlotProps): ReactNode {
  const router = useRouter();
  const [width, measured] = useWidth();
  const { active, drag, onPlaced, handlers } = usePointing(({ point }, inNewTab) => {
    if (onSelect) onSelect(point);
    else if (point.href && inNewTab) window.open(point.href);
    else if (point.href) router.push(point.href);
  }, onZoom);
  const beside = active && {
    ...(active.left > width / 2 ? { right: width - active.left + 14 } : { left: active.left + 14 }),
    ...(active.top > height / 2
      ? { bottom: Math.max(0, height - active.top - 16) }
      : { top: Math.max(0, active.top - 16) }),
  };
  return (
    <div
      ref={measured}
      role="application"
      tabIndex={0}
      aria-roledescription="chart"
      aria-busy={width === 0}
      aria-label={`${label}. Use the arrow keys to step through its points.`}
      style={{ height }}
      className={clsx("relative select-none rounded", active ? "cursor-pointer" : onZoom && "cursor-crosshair")}
      {...handlers}
    >
      <div className="absolute inset-0 overflow-x-clip print:overflow-visible" aria-hidden>
        {width > 0 && <Drawing {...drawing} width={width} height={height} onPlaced={onPlaced} />}
      </div>
      {drag && (
        <div
          className="pointer-events-none absolute top-3 bottom-6 border-accent border-x bg-accent/10"
          style={{ left: drag[0], width: drag[1] - drag[0] }}
        />
      )}
      <div aria-live="polite">
        {active && beside && (
          <>
            <div
              className="pointer-events-none absolute size-4 rounded-full border-2 border-ink/50"
              style={{ left: active.left - 8, top: active.top - 8 }}
            />
            <TooltipBox
              style={beside}
              rows={active.point.rows}
              title={
                active.series.look === undefined ? (
                  <>
                    <HardwareName name={active.series.hardware} />
                    <div className="font-normal text-muted">{active.series.label}</div>
                  </>
                ) : (
                  active.series.label
                )
              }
            />
          </>
        )}
      </div>
    </div>
  );
}
