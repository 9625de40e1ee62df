"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { formatValue } from "@/components/runs/dimension-words";
import { Badge } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { saveCsv } from "@/lib/client/save-file";
import type { Exploration, Point } from "@/lib/domain/explore/explore";
import { nameOfLimit } from "@/lib/domain/explore/limits";
import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { figureOf, labelOf, nameOf } from "@/lib/domain/explore/words";
import type { MetricLimit } from "@/lib/domain/gates/metric-limits";
import { DASH, formatCount, plural } from "@/lib/util/display";
import { ConfigurationsCard } from "./configurations-card";
import { csvRows, idOf, limitsOnKey, nameOfPoint } from "./points";

const MOST_SETTINGS = 8;

interface Row {
  id: string;
  point: Point;
  rank: number | null;
}

/** `kv_cache_config.dtype` takes two lines, since five such names on one would push the results out of sight. */
function headerOf(key: string): Pick<Column<Row>, "header" | "unit"> {
  const [, unit, header = labelOf(key)] = /^(?:profile|env|label)\.(.+)\.([^.]+)$/.exec(key) ?? [];
  return { header, unit };
}

function measureColumn(key: string, limits: MetricLimit[], isY: boolean): Column<Row> {
  const [dimension, own] = [dimensionOrMetric(key), limitsOnKey(limits, key)];
  return {
    header: labelOf(key),
    sortKey: key,
    unit: dimension.unit,
    numeric: true,
    cell: ({ point: { measures, unmet } }) => {
      const [measure, isUnmet] = [measures[key], own.some((limit) => unmet.includes(nameOfLimit(limit)))];
      return (
        <span className={clsx(isUnmet && "text-bad", isY && "font-medium")}>
          {measure ? figureOf(dimension, measure.median, own) : DASH}
          {isUnmet && <span className="sr-only"> misses its limit</span>}
        </span>
      );
    },
  };
}

function Standing({
  row: { id, point, rank },
  name,
  onPick,
}: {
  row: Row;
  name: string;
  onPick(id: string): void;
}): ReactNode {
  function show(): void {
    onPick(id);
    requestAnimationFrame(() => document.getElementById("configuration")?.scrollIntoView({ block: "nearest" }));
  }
  return (
    <span className="flex gap-1.5">
      <button type="button" className="link min-w-6 text-left tabular-nums" title={name} onClick={show}>
        {rank ?? (point.meets ? "Show" : "Misses")}
      </button>
      {point.leads && <Badge tone="accent">{rank === 1 ? "Best" : "Best of its panel"}</Badge>}
      {point.onFrontier && !point.leads && <Badge tone="neutral">Frontier</Badge>}
      {point.failed > 0 && <Badge tone="bad">{formatCount(point.failed)} failed</Badge>}
    </span>
  );
}

interface RankingProps {
  found: Exploration;
  limits: MetricLimit[];
  /** Ticks are dropped when it changes. */
  scope: string;
  onPick(id: string): void;
}

export function Ranking({ found, limits, scope, onPick }: RankingProps): ReactNode {
  const { points, best, varies, measures, view } = found;
  const rows = points.map((point, at) => ({
    id: idOf(point),
    point,
    rank: best && point.meets && point.y !== null ? at + 1 : null,
  }));
  // A setting that only some engines have would be a column of dashes.
  const isInAll = (key: string): boolean => points.every(({ values }) => values[key] !== null);
  const kept = varies.toSorted((a, b) => Number(isInAll(b)) - Number(isInAll(a))).slice(0, MOST_SETTINGS);
  const columns: Column<Row>[] = [
    { header: "Rank", cell: (row) => <Standing row={row} name={nameOfPoint(found, row.point)} onPick={onPick} /> },
    ...varies
      .filter((key) => kept.includes(key))
      .map((key) => ({
        ...headerOf(key),
        sortKey: key,
        numeric: points.every(({ values }) => values[key] === null || typeof values[key] === "number"),
        cell: ({ point }: Row) => (
          <span className="block max-w-72 truncate">{formatValue(dimensionOrMetric(key), point.values[key])}</span>
        ),
      })),
    ...measures.map((key) => measureColumn(key, limits, key === view.y)),
    ...(points.some(({ runIds }) => runIds.length > 1)
      ? [{ header: "Repeats", numeric: true, cell: ({ point }: Row) => point.runIds.length }]
      : []),
  ];
  const notes = [
    view.better && `By ${nameOf(view.y)}, the ${view.better === "lower" ? "lowest" : "highest"} first.`,
    "Click a rank for its config and commands.",
    limits.length > 0 && "A figure in red misses its limit.",
    varies.length > kept.length && `The CSV has ${plural(varies.length - kept.length, "more setting")}.`,
  ];
  return (
    <ConfigurationsCard
      {...{ notes, rows, columns, scope }}
      title={view.better ? "Ranking" : "Configurations"}
      nameOf={({ point }) => nameOfPoint(found, point)}
      onSave={() => saveCsv("explore.csv", csvRows(found))}
    />
  );
}
