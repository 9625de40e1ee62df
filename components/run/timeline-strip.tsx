"use client";

import { sumBy } from "es-toolkit";
import type { ReactNode } from "react";
import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { AXIS, GRID, Y_AXIS_WIDTH } from "@/components/charts/axis-style";
import { Key, Legend, Rule, Swatch } from "@/components/charts/legend";
import { limitLabel } from "@/components/charts/limit-labels";
import { LimitKey, LimitLayer } from "@/components/charts/limit-layer";
import { limitsToReach } from "@/components/charts/limit-lines";
import { type Scale, scaleFor } from "@/components/charts/scales";
import { TooltipBox } from "@/components/charts/tooltip";
import type { Limit } from "@/lib/domain/gates/metric-limits";
import type { Observation } from "@/lib/domain/runs/run";
import type { Timeline } from "@/lib/domain/runs/timeline";
import { isPresent } from "@/lib/util/collections";
import { formatDuration, formatNumber } from "@/lib/util/display";

export interface Strip {
  title: string;
  unit: string;
  /** Filled and stacked, rather than lines. */
  stacked?: boolean;
  /** A fixed top for the axis. */
  most?: number;
  /** Limits on the whole run, by the name of the track that each is on. */
  limits?: { name?: string; limits: Limit[] }[];
  tracks: { label: string; color: string; dash?: string; values: (number | null)[] }[];
}

const STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400];

/** A line cannot show a value between two gaps. Dots can, but cost an element each, so only such a track gets them. */
const hasLoneValue = (values: (number | null)[]): boolean =>
  values.some((value, index) => value !== null && !isPresent(values[index - 1]) && !isPresent(values[index + 1]));

interface StripProps {
  strip: Strip;
  timeline: Timeline;
  observations: Observation[];
  width: number;
  showsAxis: boolean;
}

/** One row of the timeline. All rows share the time axis, and a pointer over one shows the same moment in all. */
export function TimelineStrip({
  strip: { title, unit, stacked, most, limits = [], tracks },
  timeline,
  observations,
  width,
  showsAxis,
}: StripProps): ReactNode {
  const end = timeline.buckets.length * timeline.stepSeconds;
  const step = STEPS.find((each) => end / each <= width / 100) ?? end;
  const rows = timeline.buckets.map(({ at }, index) => ({
    at,
    values: tracks.map(({ values }) => values[index] ?? null),
  }));
  const heights = [
    0,
    ...rows.map(({ values }) =>
      stacked ? sumBy(values, (value) => value ?? 0) : Math.max(...values.map((value) => value ?? 0)),
    ),
  ];
  const limitTracks = limits.map((each) => ({ name: each.name, steps: [{ x: 0, limits: each.limits }] }));
  const limitLabels = limits.flatMap(({ name = "", limits: own }) =>
    own.map((each) => limitLabel({ ...each, names: [name] })),
  );
  const up: Scale = most
    ? { domain: [0, most], ticks: [0, most / 2, most], format: String }
    : scaleFor("linear", [...heights, ...limitsToReach(limitTracks, heights)], 2.5);
  return (
    <div role="img" className="mt-1" aria-label={`${title} over the run`}>
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <h3 className="font-medium text-xs">
          {title} <span className="font-normal text-muted">{unit}</span>
        </h3>
        {(tracks.length > 1 || limitLabels.length > 0) && (
          <Legend>
            {(tracks.length > 1 ? tracks : []).map(({ label, color, dash }) => (
              <Key key={label} sample={stacked ? <Swatch color={color} /> : <Rule color={color} dash={dash} />}>
                {label}
              </Key>
            ))}
            {limitLabels.length > 0 && <LimitKey>{limitLabels.join(", ")}</LimitKey>}
          </Legend>
        )}
      </div>
      <ComposedChart
        width={width}
        height={showsAxis ? 104 : 82}
        data={rows}
        syncId="timeline"
        margin={{ top: 12, right: 20, bottom: 6, left: 0 }}
        accessibilityLayer={false}
      >
        <CartesianGrid {...GRID} />
        <XAxis
          {...AXIS}
          dataKey="at"
          type="number"
          domain={[0, end]}
          hide={!showsAxis}
          height={22}
          ticks={Array.from({ length: Math.floor(end / step) + 1 }, (_, index) => index * step)}
          tickFormatter={formatDuration}
        />
        <YAxis
          {...AXIS}
          domain={up.domain}
          ticks={up.ticks}
          tickFormatter={up.format}
          width={Y_AXIS_WIDTH}
          axisLine={false}
        />
        {observations
          .filter(({ kind }) => kind === "stall")
          .map(({ from, to }) => (
            <ReferenceArea
              key={from}
              x1={from}
              x2={Math.min(end, to ?? end)}
              fill="var(--warn)"
              fillOpacity={0.12}
              label={stacked && { value: "Stalled", fill: "var(--warn)", fontSize: 11 }}
            />
          ))}
        {tracks.map(({ label, color, dash, values }, index) => {
          const shared = {
            name: label,
            dataKey: (row: (typeof rows)[number]) => row.values[index],
            isAnimationActive: false,
            activeDot: false,
          };
          return stacked ? (
            <Area key={label} {...shared} type="step" stackId="all" fill={color} fillOpacity={1} stroke="none" />
          ) : (
            <Line
              key={label}
              {...shared}
              stroke={color}
              strokeDasharray={dash}
              strokeWidth={1.5}
              dot={hasLoneValue(values) && { r: 1.2, fill: color, strokeWidth: 0 }}
            />
          );
        })}
        <LimitLayer tracks={limitTracks} inLegend />
        {timeline.markers.map(({ at, file }) => (
          <ReferenceLine key={file} x={at} stroke="var(--bad)" strokeDasharray="3 3" />
        ))}
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: "var(--muted)" }}
          position={{ y: 0 }}
          wrapperStyle={{ zIndex: 10 }}
          content={({ active, label }) => {
            const row = active ? rows.find(({ at }) => at === Number(label)) : undefined;
            return (
              row && (
                <TooltipBox
                  title={formatDuration(row.at)}
                  rows={tracks.map((track, index) => [track.label, formatNumber(row.values[index])])}
                />
              )
            );
          }}
        />
      </ComposedChart>
    </div>
  );
}
