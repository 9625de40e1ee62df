"use client";

import type { ReactNode } from "react";
import { usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from "recharts";
import { formatLimit } from "@/lib/domain/display";
import { breachesAny } from "@/lib/domain/metric-limits";
import { listInWords } from "@/lib/domain/text";
import { Key, LineSample, Rule } from "./legend";
import { type LimitLine, type LimitTrack, limitLines } from "./limit-lines";

const [COLOR, DASH] = ["var(--bad)", "4 3"];
/** Over the lines, and under the points. */
const LAYER = 650;
const [CHARACTER_WIDTH, TEXT_HEIGHT] = [5.6, 12];

interface Label {
  text: string;
  right: number;
  baseline: number;
}

const widthOf = ({ text }: Label): number => text.length * CHARACTER_WIDTH;

function overlap(a: Label, b: Label): boolean {
  const across = a.right - widthOf(a) < b.right + 8 && b.right - widthOf(b) < a.right + 8;
  return across && Math.abs(a.baseline - b.baseline) < TEXT_HEIGHT;
}

export function limitLabel({ side, limit, names }: Pick<LimitLine, "side" | "limit" | "names">): string {
  return `${listInWords(names.filter(Boolean), 3)} ${side} ${formatLimit(limit)}`.trim();
}

/**
 * Limits as dashed lines with their values, unless a legend has those. One that the axis does not reach is named at the
 * edge that it is past.
 */
export function LimitLayer({ tracks, inLegend }: { tracks: LimitTrack[]; inLegend?: boolean }): ReactNode {
  const [xScale, yScale, area] = [useXAxisScale(), useYAxisScale(), usePlotArea()];
  if (!xScale || !yScale || !area) return null;
  const [top, bottom] = [area.y, area.y + area.height];
  const lines = limitLines(tracks, (x) => xScale(x) ?? area.x, area.x, area.x + area.width).map((line) => {
    const y = yScale(line.limit) ?? Number.NaN;
    // A logarithmic axis has no place for zero.
    return { ...line, y, past: y < top - 0.5 ? "top" : y <= bottom + 0.5 ? null : "bottom" };
  });
  const labels: Label[] = [];
  // The latest limit is labelled first. Each label goes on the side where no passing run is, if there is room.
  for (const line of lines.filter(({ past }) => past || !inLegend).sort((a, b) => b.to - a.to || a.y - b.y)) {
    const text = line.past ? `${line.past === "top" ? "↑" : "↓"} ${limitLabel(line)}, off the scale` : limitLabel(line);
    const [over, under] = [line.y - 4, line.y + TEXT_HEIGHT];
    const beside = line.side === "max" ? [over, under] : [under, over];
    const atEdge = [0, 1, 2].map((row) =>
      line.past === "top" ? top - 3 + row * TEXT_HEIGHT : bottom - 4 - row * TEXT_HEIGHT,
    );
    const width = text.length * CHARACTER_WIDTH;
    const label = [Math.max(line.to - 2, area.x + width), line.from + width + 2]
      .filter((right) => right <= area.x + area.width)
      .flatMap((right) => (line.past ? atEdge : beside).map((baseline) => ({ text, baseline, right })))
      .find((each) => each.baseline >= 8 && each.baseline < bottom && !labels.some((other) => overlap(each, other)));
    if (label) labels.push(label);
  }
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
