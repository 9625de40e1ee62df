import type { ReactNode } from "react";
import { type DrawnRun, RunLegend } from "@/components/charts/drawn-run";
import { isWide, latencyAxis } from "@/components/charts/line-axes";
import { LineFigure } from "@/components/charts/line-figure";
import type { Track } from "@/components/charts/tracks";
import { Card } from "@/components/ui/page";
import type { RunLatencies } from "@/lib/domain/latencies/latencies";
import { LATENCIES } from "@/lib/domain/latencies/requests";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { listInWords } from "@/lib/util/text";
import { percentileAxis } from "./percentile-axis";

export type LatencyRun = DrawnRun & RunLatencies;
type Curve = RunLatencies["distributions"][number] & { run: DrawnRun };

/** With records, only these are marked. */
const MARKED = [50, 90, 99, 99.9, 99.99, 100];

function tracksOf({ run, percentiles, fromRecords }: Curve, placeOf: (percentile: number) => number): Track[] {
  const { name: label, color, marker } = run;
  const placed = (some: Curve["percentiles"]): Track["points"] => some.map(([at, value]) => [placeOf(at), value]);
  const marked = percentiles.filter(([at]) => !fromRecords || MARKED.includes(at));
  const solid = fromRecords ? percentiles.filter(([at]) => at < 100) : [];
  // What lies between two known values is not known, and is dotted.
  return [
    { label, color, points: placed(percentiles), dash: "1 4" },
    { label, color, points: placed(solid), silent: true },
    ...marked.map((each) => ({ label, color, marker, points: placed([each]), silent: true })),
  ];
}

function Distribution({ metric, curves, subject }: { metric: string; curves: Curve[]; subject: string }): ReactNode {
  const all = curves.flatMap(({ percentiles }) => percentiles);
  const [x, log] = [percentileAxis(all.map(([at]) => at)), isWide(all.map(([, value]) => value))];
  return (
    <LineFigure
      title={metricInfo(metric).label}
      note={`by percentile${log ? " · log scale" : ""}`}
      subject={subject}
      tracks={curves.flatMap((curve) => tracksOf(curve, x.placeOf))}
      x={x}
      y={latencyAxis(log)}
      height={200}
      rows={() =>
        curves.flatMap(({ run, percentiles }) =>
          percentiles.map(([percentile, ms]) => ({ run: run.name, runId: run.id, percentile, ms })),
        )
      }
    />
  );
}

function sourceNote(runs: LatencyRun[]): string {
  const without = runs.filter(({ records, distributions }) => !records && distributions.length > 0);
  if (without.length === 0) return "A solid line is from every successful request. A dotted one joins known values.";
  const who = runs.every(({ records }) => !records)
    ? "There are"
    : `For ${listInWords(without.map(({ name }) => name))} there are`;
  return `${who} no per-request records, so a dotted line joins the percentiles that the load tool reported.`;
}

/** Each latency by percentile, for one run or several. */
export function Distributions({ runs, subject }: { runs: LatencyRun[]; subject: string }): ReactNode {
  const charts = LATENCIES.map((metric) => ({
    metric,
    curves: runs.flatMap((run) =>
      run.distributions.flatMap((each) => (each.metric === metric ? { ...each, run } : [])),
    ),
  })).filter(({ curves }) => curves.some(({ percentiles }) => percentiles.length > 1));
  if (charts.length === 0) return null;
  return (
    <Card title="Latency distributions" note={sourceNote(runs)} anchor="distributions">
      <div data-chart-group className="flex flex-col gap-2">
        {runs.length > 1 && <RunLegend runs={runs.filter(({ distributions }) => distributions.length > 0)} />}
        <div className={`grid gap-x-6 gap-y-2 ${charts.length === 3 ? "lg:grid-cols-3" : "md:grid-cols-2"}`}>
          {charts.map((chart) => (
            <Distribution key={chart.metric} {...chart} subject={subject} />
          ))}
        </div>
      </div>
    </Card>
  );
}
