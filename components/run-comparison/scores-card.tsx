import type { ReactNode } from "react";
import { type DrawnRun, RunMarker } from "@/components/charts/drawn-run";
import { SpanChart, type SpanRow } from "@/components/charts/span-chart";
import { Folded } from "@/components/ui/folded";
import { Card } from "@/components/ui/page";
import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import type { ScoreChanges } from "@/lib/domain/run-comparison/run-comparison";
import { DASH, formatLimit, formatScore } from "@/lib/util/display";
import { Change } from "./change";
import { type RunsRow, RunsTable } from "./runs-table";

const MOST_DRAWN = 4;

const nameOf = ({ score, phase }: ScoreChanges): string => `${scoreLabel(score)}${phase ? `, ${phase} the load` : ""}`;

function rowOf(row: ScoreChanges): RunsRow {
  const cells = row.values.map((value, at) => (
    <span key={at} className="flex flex-wrap items-baseline gap-x-2">
      {value === null ? DASH : formatScore(value)}
      <Change row={row} at={at} />
      <span className="w-full text-muted text-xs">{row.intervals[at]?.map(formatScore).join(" to ")}</span>
    </span>
  ));
  return { key: nameOf(row), label: nameOf(row), cells };
}

function Intervals({ runs, row }: { runs: DrawnRun[]; row: ScoreChanges }): ReactNode {
  const rows = runs.flatMap((run, at): SpanRow[] => {
    const [value = null, band] = [row.values[at], row.intervals[at]];
    const label = (
      <span className="flex items-center gap-1.5 text-xs">
        <RunMarker run={run} />
        <span className="truncate">{run.name}</span>
      </span>
    );
    const tone = row.limits[at] && row.statuses[at] === "worse" ? "bad" : "neutral";
    return value === null ? [] : [{ key: run.id, label, value, band, tone, text: formatScore(value) }];
  });
  return <SpanChart label={nameOf(row)} title={nameOf(row)} rows={rows} format={formatLimit} />;
}

export function ScoresCard({ runs, scores }: { runs: DrawnRun[]; scores: ScoreChanges[] }): ReactNode {
  if (scores.length === 0) return null;
  const whole = scores.filter(({ group }) => !group);
  const drawn = whole.filter(({ intervals }) => intervals.filter(Boolean).length > 1).slice(0, MOST_DRAWN);
  return (
    <Card
      flush
      title="Scores"
      note="Each with its 95% interval. ± is how far two scores can differ by chance."
      anchor="scores"
    >
      {drawn.length > 0 && (
        <div className="grid gap-x-10 gap-y-4 border-b p-4 lg:grid-cols-2">
          {drawn.map((row) => (
            <Intervals key={nameOf(row)} runs={runs} row={row} />
          ))}
        </div>
      )}
      <Folded items={scores} first={Math.min(12, whole.length || 12)}>
        {(shown) => <RunsTable label="Scores" runs={runs} rows={shown.map(rowOf)} />}
      </Folded>
    </Card>
  );
}
