import type { ReactNode } from "react";
import { Area } from "recharts";
import {
  limitRows,
  type PlotPoint,
  type PlotSeries,
  type PointRun,
  provenanceRows,
  withUnit,
} from "@/components/charts/series";
import { breachesAny, type Limit } from "@/lib/domain/gates/metric-limits";
import type { Case, FirstBadBuild, TrendPoint } from "@/lib/domain/regressions/trends";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatChange, formatPercent } from "@/lib/util/display";
import { capitalised } from "@/lib/util/text";
import { asideLabel, statusLabel } from "./badges";

type Plotted = TrendPoint & { limits?: Limit[] };

/** A point has only the first reason that its run is set aside for. */
function runOf({ runId, startedAt, verdict, aside }: TrendPoint): PointRun {
  const marked = (reason: string): string | null => (aside === reason ? "yes" : null);
  return {
    id: runId,
    startedAt,
    verdict,
    cutDown: marked("cut-down"),
    excluded: marked("excluded"),
    experiment: marked("experiment trial"),
    study: marked("study"),
    branch: /^branch (.+)/.exec(aside ?? "")?.[1],
  };
}

/** The line joins the runs that shape the reference. The others stand beside it, hollow. */
export function trendSeries(
  of: Case,
  metric: string,
  points: Plotted[],
  hrefOf: (runId: string) => string,
  regressions: FirstBadBuild[],
): PlotSeries[] {
  const { label, unit } = metricInfo(metric);
  const toPoint = ({ limits = [], ...point }: Plotted): PlotPoint => {
    const judged =
      point.status === "unjudged"
        ? statusLabel(point.status)
        : `${capitalised(point.status)}: ${formatChange(point.change)}, noise limit ${formatPercent(point.limit)}`;
    // The first run with new settings has no history of its own, and can still begin a regression.
    const isBad = point.status === "regressed" || regressions.some(({ firstBad }) => firstBad.runId === point.runId);
    const standing = point.aside ? "aside" : isBad ? "bad" : undefined;
    return {
      id: point.runId,
      run: runOf(point),
      href: hrefOf(point.runId),
      x: Date.parse(point.drawnAt),
      y: point.value,
      mark: breachesAny(point.value, limits) ? "breach" : standing,
      rows: [
        [label, withUnit(point.value, unit, limits)],
        ...limitRows(limits, unit),
        ["Status", judged],
        ...provenanceRows(point),
      ],
    };
  };
  const asides = points
    .filter(({ aside }) => aside)
    .map((point) => ({
      key: point.runId,
      label: capitalised(asideLabel(point.aside ?? "")),
      hardware: of.hardware,
      points: [toPoint(point)],
    }));
  return [
    {
      key: "line",
      label: "",
      hardware: of.hardware,
      line: 0,
      points: points.filter(({ aside }) => !aside).map(toPoint),
    },
    ...asides,
  ];
}

function bandOf(points: TrendPoint[]): { x: number; band: [number, number] | null }[] {
  return points
    .filter(({ aside }) => !aside)
    .map(({ drawnAt, reference, limit }) => ({
      x: Date.parse(drawnAt),
      band:
        reference === null || limit === null ? null : [Math.max(0, reference * (1 - limit)), reference * (1 + limit)],
    }));
}

export function bandExtent(points: TrendPoint[]): number[] {
  return bandOf(points).flatMap(({ band }) => band ?? []);
}

export const BAND_COLOR = "color-mix(in srgb, var(--muted) 16%, transparent)";

/** Each run's reference, plus and minus its limit. It steps between runs, or a run would touch its neighbour's band. */
export function NoiseBand({ points }: { points: TrendPoint[] }): ReactNode {
  const bands = bandOf(points);
  return (
    <Area
      data={bands.map((each, index) => ({ ...each, band: each.band ?? bands[index + 1]?.band ?? null }))}
      dataKey="band"
      type="step"
      fill="var(--muted)"
      fillOpacity={0.16}
      stroke="none"
      activeDot={false}
      isAnimationActive={false}
    />
  );
}
