"use client";

import type { ReactNode } from "react";
import { usePlotArea, useXAxisScale, useYAxisScale } from "recharts";
import { SIDE_SIGNS } from "@/lib/domain/explore/limits";
import type { Limit } from "@/lib/domain/gates/metric-limits";
import { formatLimit } from "@/lib/util/display";

interface Place {
  x: number;
  y: number;
}

export interface Drawn {
  color: string;
  curves: Place[][];
  bars: Place[];
}

interface UnderlayProps {
  /** One for each colour. */
  drawn: Drawn[];
  /** In the units of x. */
  barWidth: number;
  /** For the top of a bar. */
  figureOf(value: number): string;
  frontier: Place[];
  limits: { x: Limit[]; y: Limit[] };
}

export const FRONTIER = { color: "var(--ink)", dash: "4 3" };
const [WIDEST_BAR, LABELLED_BAR] = [56, 24];

/** What lies under a panel's points: the ground outside the limits, bars, curves and the frontier. */
export function Underlay({ drawn, barWidth, figureOf, frontier, limits }: UnderlayProps): ReactNode {
  const [across, up, area] = [useXAxisScale(), useYAxisScale(), usePlotArea()];
  if (!across || !up || !area) return null;
  const [right, bottom] = [area.x + area.width, area.y + area.height];
  const through = (places: Place[]): string => `M${places.map(({ x, y }) => `${across(x)} ${up(y)}`).join("L")}`;
  const width = Math.min(WIDEST_BAR, Math.abs((across(barWidth) ?? 0) - (across(0) ?? 0)) * 0.9);
  const bar = ({ x, y }: Place): string => `M${(across(x) ?? 0) - width / 2} ${up(y)}h${width}V${bottom}h${-width}z`;
  function ground(axis: "x" | "y", { side, limit }: Limit): ReactNode {
    const at = (axis === "x" ? across : up)?.(limit);
    if (at === undefined || !area || !(axis === "x" ? at >= area.x && at <= right : at >= area.y && at <= bottom))
      return null;
    const [line, rest, label] =
      axis === "x"
        ? [
            `M${at} ${area.y}V${bottom}`,
            `H${side === "max" ? right : area.x}V${area.y}z`,
            { x: at, y: area.y - 3, textAnchor: "middle" as const },
          ]
        : [
            `M${area.x} ${at}H${right}`,
            `V${side === "max" ? area.y : bottom}H${area.x}z`,
            { x: right - 2, y: at - 4, textAnchor: "end" as const },
          ];
    return (
      <g key={axis + side} data-limit={limit}>
        <path d={line + rest} fill="var(--muted)" fillOpacity={0.08} />
        <path d={line} stroke="var(--bad)" strokeDasharray="5 3" />
        <text {...label} fontSize={10} fill="var(--bad)">
          {SIDE_SIGNS[side]} {formatLimit(limit)}
        </text>
      </g>
    );
  }
  return (
    <g fill="none">
      {limits.x.map((limit) => ground("x", limit))}
      {limits.y.map((limit) => ground("y", limit))}
      {drawn.map(({ color, curves, bars }, at) => (
        <g key={at}>
          {bars.length > 0 && <path d={bars.map(bar).join("")} fill={color} fillOpacity={0.45} />}
          {(width >= LABELLED_BAR ? bars : []).map(({ x, y }) => (
            <text
              key={x}
              x={across(x)}
              y={Math.max(9, (up(y) ?? 0) - 14)}
              textAnchor="middle"
              fontSize={10}
              fill="var(--muted)"
            >
              {figureOf(y)}
            </text>
          ))}
          {curves.length > 0 && (
            <path
              d={curves.map(through).join("")}
              stroke={color}
              strokeWidth={1.6}
              strokeOpacity={curves.length > 1 ? 0.45 : 1}
              strokeLinejoin="round"
            />
          )}
        </g>
      ))}
      {frontier.length > 1 && (
        <path
          data-frontier
          d={through(frontier)}
          stroke={FRONTIER.color}
          strokeWidth={1.3}
          strokeDasharray={FRONTIER.dash}
        />
      )}
    </g>
  );
}
