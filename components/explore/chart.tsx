"use client";

import clsx from "clsx";
import { type ReactNode, useRef } from "react";
import { exportPng } from "@/components/charts/export";
import { Key, Legend, LineSample, Rule } from "@/components/charts/legend";
import { axisNote } from "@/components/charts/series";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/page";
import { Empty } from "@/components/ui/states";
import { changeFilters } from "@/lib/client/filters";
import { saveCsv } from "@/lib/client/save-file";
import { limitInWords } from "@/lib/domain/explore/limits";
import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { labelOf, nameOf } from "@/lib/domain/explore/words";
import { groupBy } from "@/lib/util/collections";
import { formatCount, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { axisOf } from "./axes";
import { colorsOf } from "./colors";
import { Panel, type PanelProps } from "./panel";
import { ParallelCoordinates } from "./parallel-coordinates";
import { csvRows } from "./points";
import { FRONTIER } from "./underlay";
import type { ViewState } from "./view-controls";

const MOST_PANELS = 24;
const MOST_KEYS = 21;

function Panels({ title, ...props }: PanelProps & { title: string }): ReactNode {
  const { found, axes } = props;
  const { panels, view } = found;
  const points = [...found.points, ...found.failedPoints];
  if (points.every((point) => axes.x.placeOf(point) === null || axes.y.placeOf(point) === null))
    return <Empty title={`No configuration has both ${nameOf(view.y)} and ${nameOf(view.x)}`} />;
  if (panels.length > MOST_PANELS)
    return (
      <Empty title={`That facet would make ${formatCount(panels.length)} panels, and ${MOST_PANELS} can be drawn`}>
        Facet by something with fewer values than {listInWords(view.facet.map(nameOf))}, or filter the runs. The table
        has every configuration.
      </Empty>
    );
  if (panels.length === 1) return <Panel {...props} points={points} label={title} height={400} />;
  const byPanel = groupBy(points, ({ panel }) => panel);
  return (
    <div className={clsx("grid gap-x-4 gap-y-3 sm:grid-cols-2", panels.length > 4 && "2xl:grid-cols-3")}>
      {panels.map((name, at) => (
        <figure key={at} className="min-w-0">
          <figcaption className="truncate font-medium text-xs" title={name}>
            {name}
          </figcaption>
          <Panel
            {...props}
            points={byPanel.get(at) ?? []}
            label={`${title}, ${name}`}
            height={panels.length > 2 ? 260 : 340}
          />
        </figure>
      ))}
    </div>
  );
}

interface ChartProps extends Omit<PanelProps, "axes" | "colors"> {
  state: ViewState;
  study?: string;
}

export function Chart({ state, study, ...props }: ChartProps): ReactNode {
  const { found, limits } = props;
  const { points, view, subject } = found;
  const body = useRef<HTMLDivElement>(null);
  const colors = colorsOf(found);
  const axes = { x: axisOf(found, "x", state.xScale, limits), y: axisOf(found, "y", state.yScale, limits) };
  const isParallel = state.chart === "parallel";
  const title = `${labelOf(view.y)} ${isParallel ? "by every setting" : `against ${nameOf(view.x)}`}`;
  const note = axisNote(dimensionOrMetric(view.y).unit ?? "", view.better);
  const scaleButton = (name: "x" | "y"): ReactNode => {
    const isLog = axes[name].scale.startsWith("log");
    return (
      axes[name].mayBeLog && (
        <Button
          look="quiet"
          aria-pressed={isLog}
          className="aria-pressed:bg-raised aria-pressed:text-ink"
          onClick={() => changeFilters({ [`${name}Scale`]: isLog ? "linear" : "log" })}
        >
          Log {name}
        </Button>
      )
    );
  };
  const caption = [study, subject, note, ...limits.map(limitInWords)].filter(Boolean).join(" · ");
  return (
    <Card
      title={title}
      note={note}
      actions={
        <div className="-mr-1.5 flex gap-px text-xs">
          {!isParallel && scaleButton("x")}
          {!isParallel && scaleButton("y")}
          <Button
            look="quiet"
            aria-label="Save the chart as PNG"
            onClick={() => body.current && exportPng(title, caption, body.current)}
          >
            PNG
          </Button>
          <Button
            look="quiet"
            aria-label="Save the chart as CSV"
            onClick={() => saveCsv("explore.csv", csvRows(found))}
          >
            CSV
          </Button>
        </div>
      }
    >
      <div ref={body} className="flex flex-col gap-3">
        {isParallel ? (
          <ParallelCoordinates {...props} colors={colors} />
        ) : (
          <Panels {...props} title={title} axes={axes} colors={colors} />
        )}
        <Legend series={view.color.length > 0 ? colors.slice(0, MOST_KEYS) : []}>
          {colors.length > MOST_KEYS && (
            <Key sample={null}>{plural(colors.length - MOST_KEYS, "more value")}, whose colours repeat these</Key>
          )}
          {points.some(({ meets }) => !meets) && (
            <Key sample={isParallel ? <Rule color="var(--muted)" /> : <LineSample hardware={null} mark="aside" />}>
              Outside the limits
            </Key>
          )}
          {!isParallel && found.failedPoints.length > 0 && (
            <Key sample={<LineSample hardware={null} mark="breach" />}>Failed: only of the requests that finished</Key>
          )}
          {!isParallel && points.filter(({ onFrontier }) => onFrontier).length > found.panels.length && (
            <Key sample={<Rule {...FRONTIER} />}>Frontier{limits.length > 0 && " within the limits"}</Key>
          )}
          {!isParallel && points.some(({ runIds }) => runIds.length > 1) && (
            <Key sample={null}>Points are medians of repeats, and bars their range</Key>
          )}
        </Legend>
      </div>
    </Card>
  );
}
