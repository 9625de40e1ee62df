import clsx from "clsx";
import type { ReactNode } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { Key, Legend, LineSample } from "@/components/charts/legend";
import { scaleAcross, suitedScale } from "@/components/charts/scales";
import { axisNote } from "@/components/charts/series";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { plural } from "@/lib/util/display";
import { compareNaturally } from "@/lib/util/text";
import { axisTitle, type LookedCurve, studySeries } from "./study-series";

interface StudyChartsProps {
  charted: string[];
  axis: string;
  curves: LookedCurve[];
  subject: string;
}

export function StudyCharts({ charted, axis, curves, subject }: StudyChartsProps): ReactNode {
  const points = curves.flatMap((curve) => curve.points);
  const [first, ...others] = charted;
  if (!first) return null;
  const failed = curves.flatMap((curve) => curve.failed).filter(({ x, metrics }) => x !== null && metrics[first]);
  const ticks = [...new Set([...points, ...failed].flatMap(({ x }) => x ?? []))].sort((a, b) => a - b);
  const across = scaleAcross(ticks);
  const chart = (metric: string, height: number, against?: string): ReactNode => {
    const { label, unit, better } = metricInfo(metric);
    const series = studySeries(drawn, axis, metric, against);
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
        x={
          against
            ? { scale: scaleOf("x"), title: axisTitle(against) }
            : { scale: across, ticks, title: axisTitle(axis) }
        }
        y={{ scale: better === "higher" ? "linear" : scaleOf("y"), include: [0] }}
        whyEmpty={`No run has both ${label} and ${axisTitle(against ?? axis)}.`}
      />
    );
  };
  const latency = ["tpot.", "e2e."].flatMap((family) => others.filter((metric) => metric.startsWith(family)))[0];
  // Only along a load does a curve trade throughput for latency.
  const tradesOff = latency && metricInfo(first).better === "higher" && /^(?:concurrency|requestRate)$/.test(axis);
  const [large, small] = tradesOff || others.length === 0 ? [[first], others] : [charted.slice(0, 2), charted.slice(2)];
  const drawn = curves.filter((curve) => curve.points.some(({ x }) => x !== null));
  const pale = drawn.filter(({ dim }) => dim).length;
  const legend = drawn
    .map((curve) => ({ ...curve, label: curve.look === undefined ? withoutHardware(curve) : curve.label }))
    .sort((a, b) => compareNaturally(a.hardware ?? "", b.hardware ?? "") || compareNaturally(a.label, b.label));
  return (
    <div data-chart-group className="flex flex-col gap-3">
      <Legend series={drawn.length > 1 ? legend : []}>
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
        {failed.length > 0 && (
          <Key sample={<LineSample hardware={null} mark="breach" />}>Failed: only of the requests that finished</Key>
        )}
        {points.some(({ runIds }) => runIds.length > 1) && (
          <Key sample={null}>Points are medians of repeats, and bars their range</Key>
        )}
      </Legend>
      <div className={tradesOff || large.length > 1 ? "grid gap-3 md:grid-cols-2" : "grid"}>
        {large.map((metric) => chart(metric, 300))}
        {tradesOff && chart(first, 300, latency)}
      </div>
      <div
        className={clsx(
          "grid gap-3 empty:hidden",
          small.length % 3 === 0 ? "lg:grid-cols-3" : small.length > 1 && "md:grid-cols-2",
        )}
      >
        {small.map((metric) => chart(metric, 220))}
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
