"use client";

import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { CompareButton } from "@/components/run-comparison/compare-link";
import { formatValue } from "@/components/runs/dimension-words";
import { Button } from "@/components/ui/button";
import { PartialList } from "@/components/ui/folded";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { SelectionBar, useSelection, useTickColumn } from "@/components/ui/selection";
import { Badge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { runLink } from "@/lib/client/links";
import { saveCsv } from "@/lib/client/save-file";
import type { Exploration, Point } from "@/lib/domain/explore/explore";
import { nameOfLimit } from "@/lib/domain/explore/limits";
import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { figureOf, labelOf, nameOf } from "@/lib/domain/explore/words";
import type { MetricLimit } from "@/lib/domain/gates/metric-limits";
import { DASH, formatCount, plural } from "@/lib/util/display";
import { csvRows, idOf, limitsOnKey, nameOfPoint } from "./points";

const FIRST_ROWS = 30;
const MOST_SETTINGS = 8;

interface Row {
  id: string;
  point: Point;
  rank: number | null;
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

function Standing({ row: { point, rank }, panels }: { row: Row; panels: number }): ReactNode {
  return (
    <span className="flex gap-1">
      {rank === 1 ? (
        <Badge tone="accent">Best</Badge>
      ) : (
        point.leads && panels > 1 && <Badge tone="accent">Best of its panel</Badge>
      )}
      {point.onFrontier && !point.leads && <Badge tone="neutral">Frontier</Badge>}
      {!point.meets && <Badge tone="neutral">Outside the limits</Badge>}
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
  const { points, best, varies, measures, view, panels } = found;
  const [count, setCount] = useState(FIRST_ROWS);
  const rows = points.slice(0, count).map((point, at) => ({
    id: idOf(point),
    point,
    rank: best && point.meets && point.y !== null ? at + 1 : null,
  }));
  const selection = useSelection(scope);
  const ticks = useTickColumn(selection, rows, ({ point }) => nameOfPoint(found, point));
  // A setting that only some engines have would be a column of dashes.
  const isInAll = (key: string): boolean => points.every(({ values }) => values[key] !== null);
  const kept = varies.toSorted((a, b) => Number(isInAll(b)) - Number(isInAll(a))).slice(0, MOST_SETTINGS);
  const columns: Column<Row>[] = [
    ticks,
    { header: "#", numeric: true, cell: ({ rank }) => rank ?? DASH },
    ...varies
      .filter((key) => kept.includes(key))
      .map((key) => ({
        header: labelOf(key),
        sortKey: key,
        numeric: points.every(({ values }) => values[key] === null || typeof values[key] === "number"),
        cell: ({ point }: Row) => (
          <span className="block max-w-72 truncate">{formatValue(dimensionOrMetric(key), point.values[key])}</span>
        ),
      })),
    ...measures.map((key) => measureColumn(key, limits, key === view.y)),
    {
      header: "Repeats",
      cell: ({ id, point }) => (
        <Link className="link" href={runLink(id)}>
          {plural(point.runIds.length, "run")}
        </Link>
      ),
    },
    { header: "Standing", hideHeader: true, cell: (row) => <Standing row={row} panels={panels.length} /> },
    {
      header: "Details",
      hideHeader: true,
      cell: ({ id }) => (
        <button
          type="button"
          className="link"
          onClick={() => {
            onPick(id);
            requestAnimationFrame(() => document.getElementById("configuration")?.scrollIntoView({ block: "nearest" }));
          }}
        >
          Details
        </button>
      ),
    },
  ];
  const notes = [
    view.better && `By ${nameOf(view.y)}, the ${view.better === "lower" ? "lowest" : "highest"} first.`,
    limits.length > 0 && "A figure in red misses its limit.",
    varies.length > kept.length && `The CSV has ${plural(varies.length - kept.length, "more setting")}.`,
  ];
  return (
    <>
      <Card
        flush
        title={view.better ? "Ranking" : "Configurations"}
        note={notes.filter(Boolean).join(" ")}
        actions={
          <div className="-mr-1.5 text-xs">
            <Button
              look="quiet"
              aria-label="Save the table as CSV"
              onClick={() => saveCsv("explore.csv", csvRows(found))}
            >
              CSV
            </Button>
          </div>
        }
      >
        <PartialList part={{ items: rows, total: points.length }} onMore={(more) => setCount(count + more)}>
          {(shown) => <Table label="Ranking" columns={columns} rows={shown} keyOf={({ id }) => id} />}
        </PartialList>
      </Card>
      <SelectionBar selection={selection}>
        <CompareButton ids={selection.ids} look="primary" />
      </SelectionBar>
    </>
  );
}
