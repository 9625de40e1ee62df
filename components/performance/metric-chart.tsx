import type { ReactNode } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { Key, Legend, LineSample } from "@/components/charts/legend";
import { LimitKeys } from "@/components/charts/limit-layer";
import { suitedScale } from "@/components/charts/scales";
import { axisNote } from "@/components/charts/series";
import type { PerformanceCurve } from "@/lib/domain/performance/performance";
import { loadToolsNote } from "@/lib/domain/runs/load-tools";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { curveLimits, curveSeries, isShown, type View, whyEmpty } from "./curve-series";

interface MetricChartProps {
  curves: PerformanceCurve[];
  metric: string;
  view: View;
  subject?: string;
  height?: number;
  footer?: ReactNode;
}

export function MetricChart({ curves, metric, view, ...rest }: MetricChartProps): ReactNode {
  const { label, unit, better } = metricInfo(metric);
  const series = curveSeries(curves, metric, view);
  const scale = suitedScale(series.flatMap(({ points }) => points.flatMap(({ y }) => y ?? [])));
  return (
    <ChartCard
      title={label}
      note={axisNote(unit, better)}
      series={series}
      x={view === "curve" ? { scale: "log2", title: "Concurrency" } : { scale: "time" }}
      y={{ scale, include: [0] }}
      limits={curveLimits(curves, metric, view)}
      whyEmpty={whyEmpty(curves, metric, view)}
      {...rest}
    />
  );
}

/** What all the lines share is said once. */
export function CurveLegend({
  curves,
  metrics,
  view,
}: {
  curves: PerformanceCurve[];
  metrics: string[];
  view: View;
}): ReactNode {
  const shown = curves.filter((curve) => isShown(curve, view));
  const points = metrics.flatMap((metric) => curveSeries(shown, metric, view)).flatMap((each) => each.points);
  const hasUncounted = points.some(({ mark }) => mark === "aside");
  const toolsNote = loadToolsNote(curves.flatMap((curve) => curve[view]));
  const partsOf = ({ label }: PerformanceCurve): string[] => label.split(" · ");
  const [first, ...others] = shown.map(partsOf);
  const shared = others.length > 0 ? (first ?? []).filter((part) => others.every((own) => own.includes(part))) : [];
  const ownPart = (curve: PerformanceCurve): string =>
    partsOf(curve)
      .filter((part) => !shared.includes(part))
      .join(" · ");
  return (
    <Legend series={shown.map((curve) => ({ ...curve, label: ownPart(curve) }))}>
      {shared.length > 0 && <Key sample={null}>All are {shared.join(" · ")}</Key>}
      {view === "curve" && shown.length < curves.length && (
        <Key
          sample={
            <span className="opacity-40">
              <LineSample hardware={null} />
            </span>
          }
        >
          Other curves
        </Key>
      )}
      {toolsNote && <Key sample={null}>{toolsNote}</Key>}
      {hasUncounted && <Key sample={<LineSample hardware={null} mark="aside" />}>Failed, invalid or shortened</Key>}
      <LimitKeys tracks={metrics.flatMap((metric) => curveLimits(curves, metric, view))} hardware={null} />
    </Legend>
  );
}
