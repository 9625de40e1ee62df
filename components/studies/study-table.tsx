"use client";

import type { ReactNode } from "react";
import { formatValue } from "@/components/runs/dimension-words";
import { useHardwareLooks } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { runLink } from "@/lib/client/links";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { Study, StudyPoint } from "@/lib/domain/studies/study";
import { formatNumber, formatScore } from "@/lib/util/display";
import type { LookedCurve } from "./study-series";

interface Row {
  curve: LookedCurve;
  point: StudyPoint;
}

const MOST_SETTINGS = 5;

export const formatMetric = (metric: string, value: number | undefined): string =>
  metric === SCORE_KEY ? formatScore(value) : formatNumber(value);

function Bar({ row: { curve, point }, metric, longest }: { row: Row; metric: string; longest: number }): ReactNode {
  const { color } = useHardwareLooks()(curve.hardware, curve.look === undefined ? undefined : 0);
  const measure = point.metrics[metric];
  const share = (value: number): string => `${(Math.max(0, value) / longest) * 100}%`;
  return (
    <div className="flex items-center gap-2">
      <span className="w-14 shrink-0 text-right font-medium tabular-nums">{formatMetric(metric, measure?.median)}</span>
      {measure && (
        <span className="relative h-4 min-w-32 flex-1" aria-hidden>
          <span
            className="absolute inset-y-0 rounded-r-sm"
            style={{ width: share(measure.median), background: color }}
          />
          <span
            className="absolute top-1/2 h-px bg-ink"
            style={{ left: share(measure.least), width: share(measure.most - measure.least) }}
          />
        </span>
      )}
    </div>
  );
}

/** With no axis to draw along, the table is the chart: its first metric has bars. */
export function StudyTable({
  study,
  title,
  curves,
}: {
  study: Study;
  title: string;
  curves: LookedCurve[];
}): ReactNode {
  const rows = curves.flatMap((curve) => curve.points.map((point) => ({ curve, point })));
  const metrics = study.charted.filter((metric) => rows.some(({ point }) => point.metrics[metric]));
  const varies = (key: string): boolean => new Set(rows.map(({ point }) => point.values[key])).size > 1;
  const isInName = (key: string): boolean =>
    key.startsWith("path.") || rows.every(({ curve, point }) => curve.label.includes(String(point.values[key] ?? "")));
  const settings = study.differing
    .filter((key) => varies(key) && (key === study.x || !isInName(key)))
    .slice(-MOST_SETTINGS)
    .flatMap((key) => dimensionOf(key) ?? []);
  const longest = Math.max(...rows.map(({ point }) => point.metrics[metrics[0] ?? ""]?.most ?? 0)) || 1;
  const hasRepeats = rows.some(({ point }) => point.runIds.length > 1);
  const columns: Column<Row>[] = [
    {
      header: "Configuration",
      bare: true,
      cell: ({ curve, point }) => (
        <Link className="link block max-w-md truncate" title={curve.label} href={runLink(point.runIds[0] ?? "")}>
          {curve.label}
        </Link>
      ),
    },
    ...settings.map((dimension) => ({
      header: dimension.label,
      sortKey: dimension.key,
      numeric: dimension.type === "number",
      cell: ({ point }: Row) => formatValue(dimension, point.values[dimension.key]),
    })),
    ...metrics.map((metric, at): Column<Row> => {
      const { label: header, unit } = metricInfo(metric);
      return at === 0 && !study.x && rows.length > 1
        ? { header, unit, wide: true, cell: (row) => <Bar row={row} metric={metric} longest={longest} /> }
        : { header, unit, numeric: true, cell: ({ point }) => formatMetric(metric, point.metrics[metric]?.median) };
    }),
    ...(hasRepeats ? [{ header: "Repeats", numeric: true, cell: ({ point }: Row) => point.runIds.length }] : []),
  ];
  return (
    <Card flush title={title} note={hasRepeats ? "Medians, the best first" : "The best first"}>
      <Table label={title} columns={columns} rows={rows} keyOf={({ point }) => point.runIds[0] ?? ""} />
    </Card>
  );
}
