import { memo, type ReactNode } from "react";
import { AXIS, GRID, Y_AXIS_WIDTH } from "./axis-style";
import type { Scale } from "./scales";
import { type LineAxis, type Place, pathOf, placing, type Track } from "./tracks";

export interface Annotations {
  /** Level lines, which the y axis's scale must reach if they are to be seen. */
  limits?: number[];
  /** Upright lines: moments when something went wrong. */
  faults?: number[];
  /** Shaded stretches of x. */
  spans?: { from: number; to: number; label?: string }[];
}

export interface Frame {
  width: number;
  height: number;
  box: Record<"left" | "right" | "top" | "bottom", number>;
  across: Scale;
  up: Scale;
  left: Place;
  top: Place;
}

const CHARACTER_WIDTH = 6.4;
const TEXT = { fill: AXIS.tick.fill, fontSize: AXIS.tick.fontSize };

export function frameOf(tracks: Track[], x: LineAxis, y: LineAxis, width: number, height: number): Frame {
  const points = tracks.flatMap((track) => track.points);
  const bottom = height - (x.title ? 38 : 20);
  const up = y.scale(
    points.flatMap(([, value]) => value ?? []),
    Math.max(2.5, bottom / 44),
  );
  const widest = Math.max(...up.ticks.map((tick) => up.format(tick).length));
  const box = { left: Math.max(Y_AXIS_WIDTH, widest * CHARACTER_WIDTH + 10), right: width - 22, top: 8, bottom };
  const across = x.scale(
    points.map(([value]) => value),
    Math.max(2, (box.right - box.left) / 76),
  );
  const [left, top] = [placing(across, x.log, box.left, box.right), placing(up, y.log, box.bottom, box.top)];
  return { width, height, box, across, up, left, top };
}

function TrackMarks({ track, frame: { left, top } }: { track: Track; frame: Frame }): ReactNode {
  const { color, dash, shape, marker, points } = track;
  const paint =
    shape === "area"
      ? { fill: color }
      : { fill: "none", stroke: color, strokeWidth: shape === "dots" ? 3.6 : 1.6, strokeDasharray: dash };
  return (
    <g data-track={track.label} opacity={shape === "dots" ? 0.42 : 1}>
      <path d={pathOf(track, left, top)} strokeLinecap="round" strokeLinejoin="round" {...paint} />
      {marker &&
        points.map(
          ([x, y]) =>
            y !== null && (
              <path key={x} d={marker} fill={color} transform={`translate(${left(x)} ${top(y)}) scale(0.8)`} />
            ),
        )}
    </g>
  );
}

/** Plain SVG, since a page may have twenty of these, and Recharts takes tens of milliseconds over each. */
export const LineDrawing = memo(function LineDrawing({
  tracks,
  frame,
  title,
  limits = [],
  faults = [],
  spans = [],
}: Annotations & { tracks: Track[]; frame: Frame; title?: string }): ReactNode {
  const { width, height, box, across, up, left, top } = frame;
  // The last tick of an axis that ends at a long label would be cut off.
  const fits = (tick: number): boolean => left(tick) + (across.format(tick).length * CHARACTER_WIDTH) / 2 <= width;
  return (
    <svg data-chart width={width} height={height} className="absolute inset-0" aria-hidden="true">
      {up.ticks.map((tick) => (
        <g key={tick}>
          <path d={`M${box.left} ${top(tick)}H${box.right}`} stroke={GRID.stroke} />
          <text x={box.left - 8} y={top(tick) + 4} textAnchor="end" {...TEXT}>
            {up.format(tick)}
          </text>
        </g>
      ))}
      <path d={`M${box.left} ${box.bottom}H${box.right}`} stroke={AXIS.stroke} />
      {across.ticks.filter(fits).map((tick) => (
        <g key={tick}>
          <path d={`M${left(tick)} ${box.top}V${box.bottom}`} stroke={GRID.stroke} />
          <text x={left(tick)} y={box.bottom + 16} textAnchor="middle" {...TEXT}>
            {across.format(tick)}
          </text>
        </g>
      ))}
      {title && (
        <text x={(box.left + box.right) / 2} y={height - 4} textAnchor="middle" {...TEXT}>
          {title}
        </text>
      )}
      {spans.map(({ from, to, label }) => (
        <g key={from} fill="var(--warn)">
          <path d={`M${left(from)} ${box.top}H${left(to)}V${box.bottom}H${left(from)}z`} fillOpacity={0.12} />
          <text x={Math.min(left((from + to) / 2), box.right)} y={box.top + 14} textAnchor="middle" fontSize={11}>
            {label}
          </text>
        </g>
      ))}
      {tracks.map((track, at) => (
        <TrackMarks key={at} track={track} frame={frame} />
      ))}
      <g stroke="var(--bad)" strokeOpacity={0.75} strokeWidth={1.25} strokeDasharray="4 3">
        {limits
          .filter((limit) => limit >= up.domain[0] && limit <= up.domain[1])
          .map((limit, at) => (
            <path key={at} data-limit={limit} d={`M${box.left} ${top(limit)}H${box.right}`} />
          ))}
        {faults.map((x, at) => (
          <path key={at} d={`M${left(x)} ${box.top}V${box.bottom}`} />
        ))}
      </g>
    </svg>
  );
});
