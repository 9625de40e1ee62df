"use client";

import type { ReactNode } from "react";
import { usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from "recharts";
import { breachesAny } from "@/lib/domain/gates/metric-limits";
import { Key, LineSample, Rule } from "./legend";
import { type PlacedLine, placeLabels } from "./limit-labels";
import { type LimitTrack, limitLines } from "./limit-lines";

const [COLOR, DASH] = ["var(--bad)", "4 3"];
/** Over the lines, and under the points. */
const LAYER = 650;

/**
 * Limits as dashed lines with their values, unless a legend has those. One that the axis does not reach is named at the
 * edge that it is past.
 */
export function LimitLayer({ tracks, inLegend }: { tracks: LimitTrack[]; inLegend?: boolean }): ReactNode {
  const [xScale, yScale, area] = [useXAxisScale(), useYAxisScale(), usePlotArea()];
  if (!xScale || !yScale || !area) return null;
  const box = { left: area.x, right: area.x + area.width, top: area.y, bottom: area.y + area.height };
  const lines = limitLines(tracks, (x) => xScale(x) ?? box.left, box.left, box.right).map((line): PlacedLine => {
    const y = yScale(line.limit) ?? Number.NaN;
    // A logarithmic axis has no place for zero.
    return { ...line, y, past: y < box.top - 0.5 ? "top" : y <= box.bottom + 0.5 ? null : "bottom" };
  });
  const points = tracks.flatMap(({ steps }) =>
    steps.flatMap(({ x, y }) => (typeof y === "number" ? [{ x: xScale(x) ?? 0, y: yScale(y) ?? 0 }] : [])),
  );
  const labels = placeLabels(inLegend ? lines.filter(({ past }) => past) : lines, points, box);
  return (
    <ZIndexLayer zIndex={LAYER}>
      {lines
        .filter(({ past }) => !past)
        .map(({ side, limit, from, to, y }) => (
          <path
            key={`${side} ${limit} ${from}`}
            data-limit={limit}
            d={`M${from} ${y}H${to}`}
            stroke={COLOR}
            strokeOpacity={0.75}
            strokeWidth={1.25}
            strokeDasharray={DASH}
          />
        ))}
      {labels.map(({ text, right, baseline }) => (
        <text
          key={`${right} ${baseline}`}
          x={right}
          y={baseline}
          textAnchor="end"
          fontSize={10}
          fill={COLOR}
          stroke="var(--surface)"
          strokeWidth={3}
          paintOrder="stroke"
        >
          {text}
        </text>
      ))}
    </ZIndexLayer>
  );
}

export function LimitKey({ children = "Limit" }: { children?: string }): ReactNode {
  return <Key sample={<Rule color={COLOR} dash={DASH} />}>{children}</Key>;
}

/** Only the keys for what these tracks draw. */
export function LimitKeys({ tracks, hardware }: { tracks: LimitTrack[]; hardware: string | null }): ReactNode {
  const steps = tracks.flatMap((track) => track.steps);
  return (
    <>
      {steps.some(({ limits }) => limits.length > 0) && <LimitKey />}
      {steps.some(({ y, limits }) => breachesAny(y, limits)) && (
        <Key sample={<LineSample hardware={hardware} mark="breach" />}>Past its limit</Key>
      )}
    </>
  );
}
