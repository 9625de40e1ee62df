"use client";

import { clamp, pick } from "es-toolkit";
import type { ReactNode } from "react";
import { LineSample } from "@/components/charts/legend";
import { ConfigurationsCard } from "@/components/explore/configurations-card";
import { formatValue } from "@/components/runs/dimension-words";
import { useHardwareLooks } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import type { Column } from "@/components/ui/table";
import { runLink, runsLink } from "@/lib/client/links";
import { saveCsv } from "@/lib/client/save-file";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { metricInfo, SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { Study, StudyPoint, StudyWorkload } from "@/lib/domain/studies/study";
import { formatScore, formatUnder } from "@/lib/util/display";
import type { LookedCurve } from "./study-series";

interface Row {
  /** Of its latest run. */
  id: string;
  curve: LookedCurve;
  point: StudyPoint;
}

const MOST_SETTINGS = 3;

const formatMetric = (metric: string, value: number | undefined): string =>
  metric === SCORE_KEY ? formatScore(value) : formatUnder(metricInfo(metric).unit, value);

interface BarProps {
  row: Row;
  metric: string;
  longest: number;
  byHardware: boolean;
}

function Bar({ row: { curve, point }, metric, longest, byHardware }: BarProps): ReactNode {
  const { color } = useHardwareLooks()(curve.hardware, byHardware ? undefined : 0);
  const measure = point.metrics[metric];
  const [least = 0, most = 0] = measure?.stderr
    ? [measure.median - measure.stderr, measure.median + measure.stderr]
    : [measure?.least, measure?.most];
  const share = (value: number): string => `${(clamp(value, 0, longest) / longest) * 100}%`;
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
            style={{ left: share(least), width: share(Math.min(most, longest) - least) }}
          />
        </span>
      )}
    </div>
  );
}

function csvRow({ name, shared }: Study, { curve, point }: Row): Record<string, unknown> {
  const figures = Object.entries(point.metrics).flatMap(([metric, { median, ...others }]) => [
    [metric, median],
    ...Object.entries(others).map(([key, value]) => [`${metric} ${key}`, value]),
  ]);
  return {
    study: name,
    configuration: curve.label,
    ...pick(shared, CASE_FIELDS),
    ...point.values,
    ...Object.fromEntries(figures),
    repeats: point.runIds.length,
    runIds: point.runIds.join(" "),
  };
}

interface StudyTableProps {
  study: Study;
  workload: StudyWorkload;
  curves: LookedCurve[];
}

/** With nothing swept, the table is the chart: its first metric has bars. */
export function StudyTable({ study, workload: { charted, isSwept }, curves }: StudyTableProps): ReactNode {
  const rows = curves.flatMap((curve) =>
    curve.points.map((point) => ({ id: point.runIds.at(-1) ?? "", curve, point })),
  );
  const varies = (key: string): boolean => new Set(rows.map(({ point }) => point.values[key])).size > 1;
  const isInName = (key: string): boolean =>
    rows.every(({ curve, point }) => curve.label.includes(String(point.values[key] ?? "")));
  // A setting that only some engines have would be a column of dashes.
  const isInAll = (key: string): boolean => rows.every(({ point }) => point.values[key] !== null);
  const others = study.differing.filter(
    (key) => key !== study.x && key !== "path.name" && varies(key) && isInAll(key) && !isInName(key),
  );
  const settings = [...(study.x && varies(study.x) ? [study.x] : []), ...others.slice(0, MOST_SETTINGS)].flatMap(
    (key) => dimensionOf(key) ?? [],
  );
  const longest =
    Math.max(
      ...rows
        .map(({ point }) => point.metrics[charted[0] ?? ""])
        .map((each) => (each?.most ?? 0) + (each?.stderr ?? 0)),
    ) || 1;
  const hasRepeats = rows.some(({ point }) => point.runIds.length > 1);
  const byHardware = curves.some(({ look }) => look === undefined);
  const hasBars = !isSwept && rows.length > 1;
  const columns: Column<Row>[] = [
    {
      header: "Configuration",
      bare: true,
      cell: ({ curve, point }) => (
        <span className="flex items-center gap-1.5">
          {isSwept && curves.length > 1 && <LineSample hardware={curve.hardware} look={curve.look} />}
          <Link
            className="link w-max max-w-[min(28rem,70vw)] whitespace-normal [overflow-wrap:anywhere]"
            href={
              point.caseId && point.runIds.length > 1
                ? runsLink({ caseId: point.caseId })
                : runLink(point.runIds[0] ?? "")
            }
          >
            {curve.label}
          </Link>
        </span>
      ),
    },
    ...settings.map((dimension) => ({
      header: dimension.label,
      sortKey: dimension.key,
      numeric: dimension.type === "number" || study.xChoices.includes(dimension.key),
      cell: ({ point }: Row) => formatValue(dimension, point.values[dimension.key]),
    })),
    ...charted.map((metric, at): Column<Row> => {
      const { label: header, unit } = metricInfo(metric);
      return at === 0 && hasBars
        ? {
            header,
            unit,
            wide: true,
            cell: (row) => <Bar row={row} metric={metric} longest={longest} byHardware={byHardware} />,
          }
        : { header, unit, numeric: true, cell: ({ point }) => formatMetric(metric, point.metrics[metric]?.median) };
    }),
    ...(hasRepeats ? [{ header: "Repeats", numeric: true, cell: ({ point }: Row) => point.runIds.length }] : []),
  ];
  const title = hasBars ? "Ranking" : "Configurations";
  const hasErrors = rows.some(({ point }) => point.metrics[charted[0] ?? ""]?.stderr);
  const first = metricInfo(charted[0] ?? "");
  const notes = [
    hasBars && `${[first.label, first.unit].filter(Boolean).join(" in ")}, the best first.`,
    hasRepeats && "Each figure is the median of its repeats.",
    hasBars && (hasErrors ? "A line spans one standard error each way." : hasRepeats && "A line spans their range."),
  ];
  return (
    <ConfigurationsCard
      {...{ title, notes, rows, columns }}
      scope={study.name}
      nameOf={({ curve, point }) => [curve.label, point.x].join(" ")}
      onSave={() =>
        saveCsv(
          "study.csv",
          rows.map((row) => csvRow(study, row)),
        )
      }
    />
  );
}
