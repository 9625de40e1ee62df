import type { ReactNode } from "react";
import { ReferenceLine } from "recharts";
import { ChartCard } from "@/components/charts/chart-card";
import { Key, Legend, LineSample, Rule } from "@/components/charts/legend";
import { type PlotPoint, type PlotSeries, provenanceRows, withUnit } from "@/components/charts/series";
import { describeWorkload } from "@/components/performance/workload-filters";
import { runLink } from "@/lib/client/links";
import type { Frontier, FrontierAxis, FrontierPoint } from "@/lib/domain/hardware/frontier";
import { formatCount, plural } from "@/lib/util/display";
import { AXES } from "./axes";

export function FrontierChart({
  frontier,
  axis,
  target,
}: {
  frontier: Frontier;
  axis: FrontierAxis;
  target: number | null;
}): ReactNode {
  const { label, unit, better } = AXES[axis];
  const toPoint = (point: FrontierPoint, labelled: boolean): PlotPoint => ({
    id: point.runId,
    run: { ...point, id: point.runId },
    href: runLink(point.runId),
    x: point.x,
    y: point.y,
    label: labelled ? point.concurrency?.toString() : undefined,
    rows: [
      ["Per GPU", withUnit(point.y, "tokens/s")],
      [label, withUnit(point.x, unit)],
      ["Concurrency", formatCount(point.concurrency)],
      ["Deployment", point.setup],
      ["GPUs", formatCount(point.gpus)],
      ...provenanceRows(point),
      ["Age", plural(point.ageDays, "day")],
    ],
  });
  const fronts = frontier.curves.map(
    ({ hardware, points }): PlotSeries => ({
      key: hardware,
      hardware,
      label: "frontier",
      line: 0,
      points: points.map((point) => toPoint(point, true)),
    }),
  );
  const others = frontier.curves.map(
    ({ hardware, others: own }): PlotSeries => ({
      key: `${hardware} others`,
      hardware,
      label: "off the frontier",
      dim: true,
      points: own.map((point) => toPoint(point, false)),
    }),
  );
  return (
    <ChartCard
      title="Output throughput per GPU"
      note="tokens/s · higher is better · all GPUs count, prefill included"
      subject={describeWorkload(frontier)}
      height={400}
      series={[...others, ...fronts]}
      x={{
        scale: axis === "user_throughput" ? "linear" : "log",
        title: `${label} · ${unit} · ${better} is better`,
        include: axis === "user_throughput" ? [0] : [],
      }}
      y={{ scale: "linear", include: [0] }}
      whyEmpty={frontier.cautions.at(-1) ?? "No full, valid run of this workload has a GPU count and this measure."}
      footer={
        <Legend series={fronts}>
          <Key
            sample={
              <span className="opacity-40">
                <LineSample hardware={null} />
              </span>
            }
          >
            Other cases
          </Key>
          {target !== null && <Key sample={<Rule color="var(--muted)" dash="4 3" upright />}>Target</Key>}
          <Key sample={null}>Numbers are concurrency.</Key>
        </Legend>
      }
    >
      {target !== null && <ReferenceLine x={target} stroke="var(--muted)" strokeDasharray="4 3" />}
    </ChartCard>
  );
}
