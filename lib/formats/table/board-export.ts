/** The board's own CSV export. Each row is a whole run, as a line of a history is. */
import { omit } from "es-toolkit";
import type { Load, Manifest } from "@/lib/domain/ingest/evidence";
import { type ColumnMapping, IGNORE, isMetricTarget } from "@/lib/domain/ingest/table";
import { FIELD_DIMENSIONS } from "@/lib/domain/runs/dimensions";
import { SCALAR_FIELDS } from "@/lib/domain/runs/fields";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Score } from "@/lib/domain/runs/run";
import { printedNumber } from "@/lib/formats/text/numbers";
import { clip } from "@/lib/util/text";
import type { Grid, GridRow } from "./grid";

export const isBoardExport = ({ headers }: Grid): boolean =>
  ["verdict", "summary", "caseId"].every((name) => headers.includes(name));

/** Its fields are the board's whatever they hold, and what the board worked out is worked out again. */
export function exportMapping({ headers }: Grid): ColumnMapping[] {
  const derived = [...FIELD_DIMENSIONS.map(({ key }) => key), "regressions"];
  return headers.flatMap((header): ColumnMapping[] => {
    // Its verdict comes over as it is, and its logs do not.
    if (/^(?:(?:max|min|path)\..|varies$|expectLogs$)/.test(header)) return [{ header, as: IGNORE }];
    if (SCALAR_FIELDS.some((name) => name === header) || /^requests\.(?!missing)/.test(header))
      return [{ header, as: header }];
    if (isMetricTarget(header)) return [{ header, as: header, unit: metricInfo(header).unit }];
    return derived.includes(header) ? [{ header, as: IGNORE }] : [];
  });
}

/** The export puts a quote before text that a spreadsheet would take for a formula. */
export function unescaped(grid: Grid): Grid {
  const rows = grid.rows.map((row) => ({ ...row, cells: row.cells.map((cell) => cell.replace(/^'(?=[=+@-])/, "")) }));
  return { ...grid, rows };
}

/** The logs that failed a run are not in its row, so its verdict is carried over: an import is never greener. */
export function asLine(load: Load, { cells }: GridRow, { headers }: Grid): Manifest {
  const cell = (name: string): string => cells[headers.indexOf(name)] ?? "";
  const number = (name: string): number | null => printedNumber(cell(name).replace(/^(\d+),(\d+)$/, "$1.$2")) ?? null;
  const [verdict, task] = [cell("verdict").toLowerCase(), clip(cell("score.task"), 200)];
  const scores: Score[] = task
    ? [
        {
          task,
          filter: null,
          metric: "score",
          value: number("score.value"),
          stderr: number("score.stderr"),
          samples: number("score.samples"),
        },
      ]
    : [];
  const doubt = cell("excluded")
    ? `It was excluded before it was exported: ${clip(cell("excluded"), 300)}`
    : !["pass", "fail", "unjudged"].includes(verdict)
      ? `It was invalid when it was exported: ${clip(cell("summary"), 300)}`
      : undefined;
  const incomplete = load.incomplete ?? doubt;
  const hasLoad = load.counts || incomplete || Object.keys(load.metrics).length > 0;
  return {
    // Only the gated score is exported, under its task's name.
    fields: {
      ...omit(load.fields, ["accuracyMetric", "maxAccuracyDrop"]),
      ...(verdict === "fail" && { outcome: "failed" }),
    },
    load: hasLoad ? { ...load, fields: {}, incomplete } : null,
    scores,
  };
}
