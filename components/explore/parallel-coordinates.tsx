"use client";

import { clamp, minBy, uniq } from "es-toolkit";
import { type MouseEvent, type ReactNode, useMemo, useState } from "react";
import { CHARACTER_WIDTH } from "@/components/charts/point-layer";
import { scaleFor, suitedScale } from "@/components/charts/scales";
import { TooltipBox } from "@/components/charts/tooltip";
import { useWidth } from "@/components/charts/use-width";
import { useHardwareLooks } from "@/components/ui/hardware";
import type { Exploration, Point } from "@/lib/domain/explore/explore";
import { compareValues, dimensionOrMetric, isOutcome } from "@/lib/domain/explore/values";
import { labelOf } from "@/lib/domain/explore/words";
import { groupBy } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { clip } from "@/lib/util/text";
import type { PanelProps } from "./panel";
import { idOf, limitsOnKey, tooltipRows, valueAt } from "./points";

const [HEIGHT, TOP, BOTTOM, SIDE] = [400, 48, 16, 52];
const LEAST_GAP = 96;
const MOST_SETTINGS = 12;
const MOST_TICKS = 12;
const REACH = 12;
const FAN = 22;

interface Upright {
  key: string;
  ticks: { top: number; text: string }[];
  /** Null where the point lacks the value. */
  topOf(point: Point, rank: number): number | null;
  place?(value: number): number;
}

const atShare = (share: number): number => HEIGHT - BOTTOM - share * (HEIGHT - BOTTOM - TOP);

/** A setting's values are evenly spaced, whatever they are. A measure has a scale. */
function uprightOf(key: string, points: Point[]): Upright {
  const values = uniq(points.map((point) => valueAt(point, key))).sort(compareValues);
  if (!isOutcome(dimensionOrMetric(key))) {
    const tops = new Map(
      values.map((value, at) => [value, atShare(values.length > 1 ? at / (values.length - 1) : 0.5)]),
    );
    const every = Math.ceil(values.length / MOST_TICKS);
    const ticks = [...tops].flatMap(([value, top], at) => (at % every ? [] : { top, text: String(value ?? "unset") }));
    // Lines through one value would hide each other, so they fan out a little, the best on top.
    const fan = Math.min(FAN, (HEIGHT - TOP - BOTTOM) / values.length / 3);
    const topOf = (point: Point, rank: number): number =>
      (tops.get(valueAt(point, key)) ?? 0) + fan * (rank / points.length - 0.5);
    return { key, ticks, topOf };
  }
  const numbers = values.filter((value) => typeof value === "number");
  const kind = suitedScale(numbers);
  const { domain, ticks, format } = scaleFor(kind, numbers, 6);
  const along = kind === "log" ? Math.log : Number;
  const place = (value: number): number =>
    atShare((along(value) - along(domain[0])) / (along(domain[1]) - along(domain[0])));
  return {
    key,
    place,
    ticks: ticks.map((tick) => ({ top: place(tick), text: format(tick) })),
    topOf: ({ measures: { [key]: measure } }) => (measure ? place(measure.median) : null),
  };
}

/** The settings that mattered most stand nearest the results. */
function keysOf({ effects, varies, view }: Exploration, limited: string[]): string[] {
  const settings = effects.length > 0 ? effects.map(({ key }) => key) : varies;
  return uniq([...settings.slice(0, MOST_SETTINGS).reverse(), view.y, ...limited]);
}

/** A line for each configuration, through its settings and then its results. The ranking has the same for a keyboard. */
export function ParallelCoordinates({ found, colors, limits, selected, onPick }: Omit<PanelProps, "axes">): ReactNode {
  const { points, varies } = found;
  const [room, measured] = useWidth();
  const [active, setActive] = useState<{ point: Point; left: number } | null>(null);
  const lookOf = useHardwareLooks();
  const limited = limits.map(({ metric }) => metric).join();
  const { uprights, lines } = useMemo(() => {
    const all = keysOf(found, limited.split(",").filter(Boolean)).map((key) => uprightOf(key, found.points));
    return {
      uprights: all,
      lines: found.points.map((point, rank) => ({ point, tops: all.map(({ topOf }) => topOf(point, rank)) })),
    };
  }, [found, limited]);
  const gap = Math.max(LEAST_GAP, (room - 2 * SIDE) / Math.max(1, uprights.length - 1));
  const width = 2 * SIDE + gap * (uprights.length - 1);
  const pathOf = ({ tops }: { tops: (number | null)[] }): string =>
    tops
      .map((top, at) =>
        top === null
          ? ""
          : `${typeof tops[at - 1] === "number" ? "L" : "M"}${Math.round(SIDE + at * gap)} ${top.toFixed(1)}`,
      )
      .join("");
  const colorOf = ({ color: at }: Point): string =>
    colors[at]?.color ?? lookOf(colors[at]?.hardware ?? null, colors[at]?.look).color;
  const bundles = [...groupBy(lines.toReversed(), ({ point }) => (point.meets ? colorOf(point) : ""))];

  function nearest(event: MouseEvent): typeof active {
    const box = event.currentTarget.getBoundingClientRect();
    const [left, top] = [event.clientX - box.left, event.clientY - box.top];
    const across = clamp((left - SIDE) / gap, 0, uprights.length - 1);
    const distance = ({ tops }: (typeof lines)[number]): number => {
      const [from = null, to = null] = [tops[Math.floor(across)], tops[Math.ceil(across)]];
      return from === null || to === null
        ? Number.POSITIVE_INFINITY
        : Math.abs(from + (to - from) * (across % 1) - top);
    };
    const line = minBy(lines, distance);
    return line && distance(line) <= REACH ? { point: line.point, left } : null;
  }
  const characters = Math.floor(Math.min(gap, 2 * SIDE) / CHARACTER_WIDTH);
  const halo = { stroke: "var(--surface)", strokeWidth: 5, strokeLinejoin: "round", paintOrder: "stroke" } as const;
  return (
    <div ref={measured} aria-busy={room === 0}>
      <section aria-label="Parallel coordinates" tabIndex={0} className="relative overflow-x-auto">
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: each row of the ranking has a button that does the same */}
        <svg
          data-chart
          role="img"
          aria-label={`${plural(points.length, "configuration")}, each a line through its settings and results`}
          width={width}
          height={HEIGHT}
          fontSize={11}
          className={active ? "max-w-none cursor-pointer" : "max-w-none"}
          onMouseMove={(event) => setActive(nearest(event))}
          onMouseLeave={() => setActive(null)}
          onClick={(event) => {
            const clicked = nearest(event);
            if (clicked) onPick(idOf(clicked.point));
          }}
        >
          {bundles.map(([color, own]) => (
            <path
              key={color}
              data-point=""
              d={own.map(pathOf).join("")}
              fill="none"
              stroke={color || "var(--muted)"}
              strokeOpacity={(color ? 0.6 : 0.18) * (points.length > 300 ? 0.5 : 1)}
              strokeWidth={points.length > 300 ? 0.5 : 1.2}
            />
          ))}
          {lines
            .filter(({ point }) => idOf(point) === selected || point === active?.point)
            .map((line) => (
              <path
                key={idOf(line.point)}
                d={pathOf(line)}
                fill="none"
                stroke={line.point === active?.point ? colorOf(line.point) : "var(--ink)"}
                strokeWidth={2.5}
                strokeLinejoin="round"
              />
            ))}
          {uprights.map(({ key, ticks, place }, at) => (
            <g key={key} transform={`translate(${SIDE + at * gap})`}>
              <path d={`M0 ${TOP}V${HEIGHT - BOTTOM}`} stroke="var(--muted)" />
              {titleLines(key, characters).map((text, row) => (
                <text key={row} y={12 + row * 13} textAnchor="middle" fill="var(--ink)" fontWeight={500}>
                  {text}
                </text>
              ))}
              {limitsOnKey(limits, key).map(({ side, limit }) => {
                const top = place?.(limit) ?? Number.NaN;
                return (
                  top >= TOP &&
                  top <= HEIGHT - BOTTOM && <path key={side} d={`M-7 ${top}h14`} stroke="var(--bad)" strokeWidth={2} />
                );
              })}
              {ticks.map(({ top, text }) => (
                <text key={top} x={6} y={top + 4} fill="var(--muted)" {...halo}>
                  {clip(text, at === uprights.length - 1 ? 8 : characters - 2)}
                </text>
              ))}
            </g>
          ))}
        </svg>
        {active && (
          <TooltipBox
            title={null}
            rows={tooltipRows(found, active.point, limits)}
            style={{ top: TOP, left: active.left > width / 2 ? Math.max(0, active.left - 280) : active.left + 24 }}
          />
        )}
      </section>
      {varies.length > MOST_SETTINGS && (
        <p className="text-muted text-xs">
          Of the {varies.length} settings that vary, these {MOST_SETTINGS} mattered most.
        </p>
      )}
    </div>
  );
}

/** On two lines, broken after a word. The end of a long name is what tells it from the others. */
function titleLines(key: string, characters: number): string[] {
  const words = labelOf(key).split(/(?<=[ ._])/);
  const rows = [""];
  for (const word of words.reverse()) {
    if (rows[0] && (word + rows[0]).trim().length > characters) rows.unshift("");
    rows[0] = word + rows[0];
  }
  return rows.slice(-2).map((row, at) => (at === 0 && rows.length > 2 ? `…${row}` : clip(row, characters + 2)));
}
