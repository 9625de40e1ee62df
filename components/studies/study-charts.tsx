import type { ReactNode } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { Key, Legend, LineSample } from "@/components/charts/legend";
import { type ScaleKind, suitedScale } from "@/components/charts/scales";
import { axisNote } from "@/components/charts/series";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Study } from "@/lib/domain/studies/study";
import { plural } from "@/lib/util/display";
import { compareNaturally } from "@/lib/util/text";
import { axisTitle, type LookedCurve, studySeries } from "./study-series";

/** A sweep that doubles is spread evenly by a log scale, and one that goes in equal steps by a linear one. */
function scaleAcross(values: number[]): ScaleKind {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const middle = values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? most;
  return least > 0 && most >= 4 * least && middle < (least + most) * 0.42 ? "log2" : "linear";
}

interface StudyChartsProps {
  study: Study;
  axis: string;
  curves: LookedCurve[];
  subject: string;
}

export function StudyCharts({ study: { charted }, axis, curves, subject }: StudyChartsProps): ReactNode {
  const points = curves.flatMap((curve) => curve.points);
  const [first, ...others] = charted.filter((metric) => points.some(({ metrics }) => metrics[metric]));
  if (!first) return null;
  const across = scaleAcross([...new Set(points.flatMap(({ x }) => x ?? []))]);
  const chart = (metric: string, height: number, against?: string): ReactNode => {
    const { label, unit, better } = metricInfo(metric);
    const series = studySeries(curves, axis, metric, against);
    const scaleOf = (name: "x" | "y") =>
      suitedScale(series.flatMap((each) => each.points.flatMap((point) => point[name] ?? [])));
    return (
      <ChartCard
        key={metric + against}
        title={against ? `${label} against ${metricInfo(against).label}` : label}
        note={axisNote(unit, better)}
        subject={subject}
        height={height}
        series={series}
        x={against ? { scale: scaleOf("x"), title: axisTitle(against) } : { scale: across, title: axisTitle(axis) }}
        y={{ scale: scaleOf("y"), include: [0] }}
        whyEmpty={`No run has both ${label} and ${axisTitle(against ?? axis)}.`}
      />
    );
  };
  const latency = ["tpot.", "e2e."].flatMap((family) => others.filter((metric) => metric.startsWith(family)))[0];
  const tradesOff = latency && metricInfo(first).better === "higher";
  const pale = curves.filter(({ dim }) => dim).length;
  const legend = curves
    .map((curve) => ({ ...curve, label: curve.look === undefined ? withoutHardware(curve) : curve.label }))
    .sort((a, b) => compareNaturally(a.hardware ?? "", b.hardware ?? "") || compareNaturally(a.label, b.label));
  return (
    <div data-chart-group className="flex flex-col gap-3">
      <Legend series={curves.length > 1 ? legend : []}>
        {pale > 0 && (
          <Key
            sample={
              <span className="opacity-40">
                <LineSample hardware={null} />
              </span>
            }
          >
            {plural(pale, "other curve")}
          </Key>
        )}
        {points.some(({ runIds }) => runIds.length > 1) && (
          <Key sample={null}>A point is the median of its repeats, and its bar their range</Key>
        )}
      </Legend>
      <div className={tradesOff ? "grid gap-3 md:grid-cols-2" : "grid"}>
        {chart(first, 300)}
        {tradesOff && chart(first, 300, latency)}
      </div>
      <div className={others.length % 3 === 0 ? "grid gap-3 md:grid-cols-3" : "grid gap-3 md:grid-cols-2"}>
        {others.map((metric) => chart(metric, 220))}
      </div>
    </div>
  );
}

/** The legend names the hardware itself. */
function withoutHardware({ label, hardware }: LookedCurve): string {
  return label
    .split(" · ")
    .filter((part) => part !== hardware)
    .join(" · ");
}
