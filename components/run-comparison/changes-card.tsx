"use client";

import type { ReactNode } from "react";
import type { DrawnRun } from "@/components/charts/drawn-run";
import { Button } from "@/components/ui/button";
import { Segmented } from "@/components/ui/filters";
import { Card } from "@/components/ui/page";
import { useFilters } from "@/lib/client/filters";
import { saveCsv } from "@/lib/client/save-file";
import type { MetricChanges } from "@/lib/domain/run-comparison/run-comparison";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { DASH, formatCount, formatMeasure } from "@/lib/util/display";
import { Change } from "./change";
import { type RunsRow, RunsTable } from "./runs-table";

/** A short list is shown whole. */
const FEW = 12;

function rowOf(row: MetricChanges): RunsRow {
  const { label, unit } = metricInfo(row.metric);
  // Such a unit is the same for every run, and too long to say in each cell.
  const isShared = unit.length > 3 && unit !== "fraction";
  const cells = row.values.map((value, at) => (
    <span key={at} className={`flex flex-wrap items-baseline gap-x-2 ${row.values.length > 4 ? "flex-col" : ""}`}>
      <span className="min-w-16 whitespace-nowrap">
        {value === null ? DASH : formatMeasure(value, isShared ? "" : unit)}
      </span>
      <Change row={row} at={at} />
    </span>
  ));
  const name = (
    <>
      {label} <span className="whitespace-nowrap text-muted text-xs">{isShared && unit}</span>
    </>
  );
  return { key: row.metric, label: name, cells };
}

function noteOn(shown: MetricChanges[]): string {
  const judged = shown.flatMap(({ limits, statuses }) => limits.filter((limit, at) => limit !== null || statuses[at]));
  const colours = "Green is better than the reference, and red is worse.";
  if (judged.every((limit) => limit === null))
    return `${colours} No noise limit is known, so a small change may be chance. Three earlier runs or repeats give one.`;
  return `${colours} ± is the noise limit, and a change beyond it is filled.${judged.includes(null) ? " Where there is none, a small change may be chance." : ""}`;
}

export function ChangesCard({ runs, metrics }: { runs: DrawnRun[]; metrics: MetricChanges[] }): ReactNode {
  const [state, set] = useFilters(["metrics"]);
  if (metrics.length === 0) return null;
  const headline = metrics.filter((row) => row.headline);
  const folds = headline.length > 0 && metrics.length > Math.max(FEW, headline.length);
  const shown = folds && state.metrics !== "all" ? headline : metrics;
  const exported = (): Record<string, unknown>[] =>
    metrics.flatMap(({ metric, values, changes, limits, statuses }) =>
      runs.map(({ id, name }, at) => ({
        metric,
        unit: metricInfo(metric).unit,
        run: name,
        runId: id,
        value: values[at],
        change: changes[at],
        limit: limits[at],
        status: statuses[at],
      })),
    );
  const actions = (
    <>
      {folds && (
        <Segmented
          label="Metrics shown"
          value={shown === metrics ? "all" : "headline"}
          options={[
            { value: "headline", label: "Headline" },
            { value: "all", label: `All ${formatCount(metrics.length)}` },
          ]}
          onChange={(value) => set({ metrics: value === "all" ? value : null })}
        />
      )}
      <Button
        look="quiet"
        className="text-xs"
        aria-label="Save the changes as CSV"
        onClick={() => saveCsv("changes.csv", exported())}
      >
        CSV
      </Button>
    </>
  );
  return (
    <Card flush title="Changes" note={noteOn(shown)} actions={actions} anchor="changes">
      <RunsTable label="Changes" runs={runs} rows={shown.map(rowOf)} />
    </Card>
  );
}
