"use client";

import type { ReactNode } from "react";
import { RunLegend } from "@/components/charts/drawn-run";
import { Segmented } from "@/components/ui/filters";
import { Card } from "@/components/ui/page";
import { useFilters } from "@/lib/client/filters";
import { REQUEST_LATENCIES } from "@/lib/domain/latencies/requests";
import { rowsOfSample } from "@/lib/domain/latencies/sample-rows";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatCount, plural } from "@/lib/util/display";
import type { LatencyRun } from "./distributions";
import { HistogramChart, InputChart, inputLengths, MOST_DOTTED, type Recorded, TimeChart } from "./request-charts";
import { SlowestRequests } from "./slowest-requests";

/** Inputs within this ratio of one another are of one length. */
const ONE_LENGTH = 1.05;

function noteOn(runs: LatencyRun[], all: Recorded[]): string {
  const total = runs.reduce((sum, { records }) => sum + (records?.requests ?? 0), 0);
  const drawn = all.reduce((sum, { requests }) => sum + requests.length, 0);
  const lines = `A line is the median of ${all.length > 1 ? "all of a run's" : "all"} successful requests.`;
  if (all.length > MOST_DOTTED) return lines;
  if (drawn >= total) return `Each dot is one of ${plural(total, "successful request")}, and a line is their median.`;
  return `${lines} The dots are ${formatCount(drawn)} of the ${formatCount(total)}: an even sample, and the slowest.`;
}

/** What only per-request records can show, for one latency at a time. */
export function RequestsCard({ runs, subject }: { runs: LatencyRun[]; subject: string }): ReactNode {
  const [state, set] = useFilters(["latency"]);
  const offered = REQUEST_LATENCIES.filter((name) => runs.some(({ records }) => records?.latencies[name]));
  const latency = offered.find((name) => name === state.latency) ?? offered[0];
  if (!latency || runs.every(({ records }) => (records?.requests ?? 0) < 2)) return null;
  const having = runs.filter(({ records }) => records?.latencies[latency]);
  const all = having.flatMap(({ records, ...run }): Recorded[] => {
    const own = records?.latencies[latency];
    return records && own ? [{ ...own, run, file: records.file, requests: rowsOfSample(records.sample) }] : [];
  });
  const lengths = inputLengths(all);
  const varies = Math.max(...lengths) > ONE_LENGTH * Math.min(...lengths);
  const oneLength =
    lengths.length > 0 && !varies ? ` Every input drawn has about ${plural(lengths[0] ?? 0, "token")}.` : "";
  const charts = { latency, all, subject };
  return (
    <Card
      flush
      title="Request by request"
      note={noteOn(having, all) + oneLength}
      anchor="each-request"
      actions={
        offered.length > 1 && (
          <Segmented
            label="Latency"
            value={latency}
            options={offered.map((value) => ({ value, label: metricInfo(value).label.replace(" latency", "") }))}
            onChange={(value) => set({ latency: value })}
          />
        )
      }
    >
      <div data-chart-group className="flex flex-col gap-2 px-4 py-3">
        {runs.length > 1 && <RunLegend runs={having} />}
        <div className={`grid gap-x-6 gap-y-2 ${varies ? "lg:grid-cols-3" : "md:grid-cols-2"}`}>
          <HistogramChart {...charts} />
          <TimeChart {...charts} />
          {varies && <InputChart {...charts} />}
        </div>
      </div>
      <SlowestRequests {...charts} />
    </Card>
  );
}
