"use client";

import clsx from "clsx";
import { minBy, sortBy, uniq } from "es-toolkit";
import { useRouter } from "next/navigation";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useMemo, useState } from "react";
import { type Annotations, type Frame, frameOf, LineDrawing } from "./line-drawing";
import { TooltipBox } from "./tooltip";
import { type LineAxis, type Reading, type TooltipRow, type Track, valuesAt } from "./tracks";
import { useWidth } from "./use-width";

export interface LineChartProps extends Annotations {
  /** Names it for a screen reader. */
  label: string;
  tracks: Track[];
  x: LineAxis;
  y: LineAxis;
  height?: number;
  /** For charts that share an x axis: where the pointer is on any of them. */
  shared?: { x: number | null; onPoint(x: number | null): void };
}

/** Something to point at: a place on the x axis, or with `y` one point. */
interface Stop {
  x: number;
  y?: number;
  read?(): Reading | undefined;
}

/** More lines than this in each of several tooltips would cover one another. */
const [MOST_SHARED_ROWS, MOST_ROWS] = [3, 12];

function stopsOf(tracks: Track[]): Stop[] {
  const own = tracks.flatMap(({ points, readingOf }) =>
    readingOf ? points.flatMap(([x, y], at) => (y === null ? [] : { x, y, read: () => readingOf(at) })) : [],
  );
  const along = tracks.flatMap(({ points, silent }) =>
    silent ? [] : points.flatMap(([x, y]) => (y === null ? [] : x)),
  );
  return sortBy(own.length > 0 ? own : uniq(along).map((x) => ({ x })), ["x"]);
}

function Pointed({
  stop,
  own,
  frame,
  ...chart
}: LineChartProps & { stop: Stop; own: boolean; frame: Frame }): ReactNode {
  const { box, width } = frame;
  const found = stop.y === undefined ? valuesAt(chart.tracks, stop.x) : [];
  const shown = found.length > MOST_ROWS ? sortBy(found, [({ value }) => -value]).slice(0, MOST_ROWS - 1) : found;
  const rows = shown.map(({ track, value }): TooltipRow => [track.label, chart.y.format(value), track.color]);
  if (shown.length < found.length) rows.push([`${found.length - shown.length} lower`, ""]);
  const reading = stop.read?.() ?? { title: chart.x.format(stop.x), rows };
  const left = frame.left(stop.x);
  return (
    <>
      <svg width={width} height={frame.height} className="pointer-events-none absolute inset-0" aria-hidden="true">
        {stop.y === undefined ? (
          <path d={`M${left} ${box.top}V${box.bottom}`} stroke="var(--muted)" />
        ) : (
          <circle cx={left} cy={frame.top(stop.y)} r={6} fill="none" stroke="var(--ink)" strokeWidth={1.5} />
        )}
        {shown.map(({ track, y }, at) => (
          <circle key={at} cx={left} cy={frame.top(y)} r={3} fill={track.color} stroke="var(--surface)" />
        ))}
      </svg>
      {reading.rows.length > 0 && (own || reading.rows.length <= MOST_SHARED_ROWS) && (
        <TooltipBox
          title={reading.title}
          rows={reading.rows}
          style={{
            top: 0,
            ...(left > width / 2 ? { right: width - left + 12 } : { left: left + 12 }),
            maxWidth: Math.min(320, Math.max(left, width - left) - 12),
          }}
        />
      )}
    </>
  );
}

/** Lines, steps, areas and clouds of dots. The pointer, or the arrow keys, read every track at one x. */
export function LineChart(props: LineChartProps): ReactNode {
  const { label, tracks, x, y, height = 220, shared, limits, faults, spans } = props;
  const router = useRouter();
  const [width, measured] = useWidth();
  const [chosen, setChosen] = useState<number | null>(null);
  const frame = useMemo(() => frameOf(tracks, x, y, width, height), [tracks, x, y, width, height]);
  const stops = useMemo(() => stopsOf(tracks), [tracks]);
  const own = chosen === null ? undefined : stops[chosen];
  const stop = own ?? (typeof shared?.x === "number" ? { x: shared.x } : undefined);
  const href = own?.read?.()?.href;

  function choose(at: number | null): void {
    setChosen(at);
    shared?.onPoint(at === null ? null : (stops[at]?.x ?? null));
  }
  function point({ currentTarget, clientX, clientY }: PointerEvent): void {
    const box = currentTarget.getBoundingClientRect();
    const distance = (each: Stop): number =>
      Math.hypot(
        box.left + frame.left(each.x) - clientX,
        each.y === undefined ? 0 : box.top + frame.top(each.y) - clientY,
      );
    const nearest = minBy(stops, distance);
    choose(nearest && (nearest.y === undefined || distance(nearest) < 36) ? stops.indexOf(nearest) : null);
  }
  function press(event: KeyboardEvent): void {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (event.key === "Enter" && href) router.push(href);
    if (event.key === "Escape") choose(null);
    if (!step) return;
    event.preventDefault();
    choose(((chosen ?? (step > 0 ? -1 : 0)) + step + stops.length) % stops.length);
  }
  return (
    <div
      ref={measured}
      role="application"
      tabIndex={0}
      aria-roledescription="chart"
      aria-busy={width === 0}
      aria-label={`${label}. Use the arrow keys to step through its values.`}
      style={{ height }}
      className={clsx("relative select-none overflow-x-clip rounded", href && "cursor-pointer")}
      onPointerMove={point}
      onPointerDown={point}
      onPointerLeave={({ pointerType }) => pointerType !== "touch" && choose(null)}
      onClick={() => href && router.push(href)}
      onBlur={() => choose(null)}
      onKeyDown={press}
    >
      {width > 0 && <LineDrawing {...{ tracks, frame, limits, faults, spans }} title={x.title} />}
      <div aria-live={own ? "polite" : "off"}>
        {stop && width > 0 && <Pointed {...props} stop={stop} own={own !== undefined} frame={frame} />}
      </div>
    </div>
  );
}
