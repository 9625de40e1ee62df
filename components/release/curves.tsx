"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { Key, Legend, LineSample } from "@/components/charts/legend";
import { axisNote, type PlotSeries, withUnit } from "@/components/charts/series";
import { Button } from "@/components/ui/button";
import { Segmented } from "@/components/ui/filters";
import { Section } from "@/components/ui/page";
import { useFilters } from "@/lib/client/filters";
import { runLink } from "@/lib/client/links";
import type { Comparison, Curve } from "@/lib/domain/release/comparison";
import { sideLabel } from "@/lib/domain/release/comparison-terms";
import type { CURVE_METRICS } from "@/lib/domain/release/constants";
import type { Review } from "@/lib/domain/release/review";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { capitalised } from "@/lib/util/text";

type Metric = (typeof CURVE_METRICS)[number];
type Sides = Pick<Comparison, "base" | "head">;

const MORE_AT_ONCE = 12;
const STATE = ["curve"] as const;

function seriesOf({ hardware, points }: Curve, metric: Metric, sides: Sides): PlotSeries[] {
  const { unit } = metricInfo(metric);
  return (["base", "head"] as const).map((side) => ({
    key: side,
    label: capitalised(sideLabel(sides[side])),
    hardware,
    line: side === "base" ? 1 : 0,
    points: points.map((point) => ({
      x: point.concurrency,
      y: point[side][metric] ?? null,
      href: point.runId ? runLink(point.runId) : undefined,
      mark: side === "base" ? "aside" : point.regressed.includes(metric) ? "bad" : undefined,
      rows: [
        ["Concurrency", String(point.concurrency)],
        ["Base", withUnit(point.base[metric], unit)],
        ["Head", withUnit(point.head[metric], unit)],
      ],
    })),
  }));
}

export function Curves({ review, onMore }: { review: Review; onMore(count: number): void }): ReactNode {
  const [{ curve: chosen }, set] = useFilters(STATE);
  const [{ items: curves, total }, offered] = [review.curves, review.offered.curveMetrics];
  const metric = offered.find((key) => key === chosen) ?? offered[0];
  if (!metric) return null;
  const { label, unit, better } = metricInfo(metric);
  const options = offered.map((value) => ({ value, label: metricInfo(value).label }));
  return (
    <Section
      title="Concurrency curves"
      note={`${label}, ${axisNote(unit, better)}`}
      actions={<Segmented label="Curve" value={metric} options={options} onChange={(curve) => set({ curve })} />}
    >
      <div
        className={clsx(
          "grid gap-4 md:grid-cols-2 print:grid-cols-2 [&>*]:break-inside-avoid",
          curves.length !== 2 && curves.length !== 4 && "xl:grid-cols-3",
        )}
      >
        {curves.map((curve) => (
          <ChartCard
            key={curve.key}
            title={curve.hardware ? `${curve.title} on ${curve.hardware}` : curve.title}
            note={curve.detail}
            whyEmpty={`This sweep has no ${label}.`}
            series={seriesOf(curve, metric, review)}
            x={{ scale: "log2", title: "Concurrency" }}
            y={{ scale: "linear", include: [0] }}
            height={190}
            footer={
              <Legend>
                <Key sample={<LineSample hardware={curve.hardware} line={1} mark="aside" />}>Base</Key>
                <Key sample={<LineSample hardware={curve.hardware} line={0} />}>Head</Key>
              </Legend>
            }
          />
        ))}
      </div>
      {total > curves.length && (
        <Button className="self-center" onClick={() => onMore(MORE_AT_ONCE)}>
          Show more ({total - curves.length} left)
        </Button>
      )}
    </Section>
  );
}
