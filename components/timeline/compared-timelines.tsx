"use client";

import { uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { type DrawnRun, RunLegend } from "@/components/charts/drawn-run";
import { Key, Legend, Rule } from "@/components/charts/legend";
import { amountAxis, elapsedAxis } from "@/components/charts/line-axes";
import { DASHES } from "@/components/charts/series";
import { Segmented, Select } from "@/components/ui/filters";
import { Card } from "@/components/ui/page";
import { useFilters } from "@/lib/client/filters";
import { SERIES_NAMES, type SeriesName } from "@/lib/domain/runs/series-names";
import type { Timeline } from "@/lib/domain/runs/timeline";
import { joinedSeries, SERIES, seriesOf } from "@/lib/domain/runs/timeline-series";
import { compareNaturally, listInWords } from "@/lib/util/text";
import { StripCharts } from "./strip-charts";
import {
  columnOf,
  endOf,
  rateOf,
  type Strip,
  seriesStrip,
  trackOf,
  type Values,
  withValues,
  workersIn,
} from "./strips";

type TimedRun = DrawnRun & { timeline: Timeline };
type ServerStrip = Strip & { legend?: ReactNode; note?: string };

const EACH = "*";
const JOINS = { sum: "sum of workers", max: "fullest worker", mean: "mean of workers" };

function ofLoad(runs: TimedRun[], percentile: "P50" | "P99"): Strip[] {
  const strip = (title: string, unit: string, read: (timeline: Timeline) => Values): Strip => ({
    title,
    unit,
    tracks: runs.map(({ timeline, name, color }) => trackOf(timeline, read(timeline), { label: name, color })),
  });
  const hasErrors = runs.some(({ timeline }) => timeline.buckets.some(({ errored }) => errored));
  const stat = percentile.toLowerCase();
  return [
    strip("Output throughput", "tokens/s", (timeline) => columnOf(timeline, "outputThroughput")),
    strip("In flight", "requests", (timeline) => columnOf(timeline, "inFlight")),
    strip(`TTFT ${stat}`, "ms", (timeline) => columnOf(timeline, `ttft${percentile}`)),
    strip(`End-to-end latency ${stat}`, "ms", (timeline) => columnOf(timeline, `e2e${percentile}`)),
    strip("Answered", "requests/s", (timeline) => rateOf(timeline, "ok")),
    ...(hasErrors ? [strip("Errors", "requests/s", (timeline) => rateOf(timeline, "errored"))] : []),
  ];
}

/** A run has its colour, and a worker its dash. With no worker chosen, a run's workers are joined in one line. */
function ofServer(runs: TimedRun[], name: SeriesName, chosen: string | null): ServerStrip {
  const { drawn, ...strip } = seriesStrip(name);
  const workers = uniq(runs.flatMap(({ timeline }) => workersIn(timeline, name).map(({ worker }) => worker)));
  const hasSeveral = runs.some(({ timeline }) => workersIn(timeline, name).length > 1);
  // A GPU is no worker, so choosing a worker leaves the GPUs' strips joined.
  const isApart = chosen !== null && (chosen === EACH ? hasSeveral : workers.includes(chosen));
  const dashOf = (worker: string): string | undefined =>
    chosen === EACH ? DASHES[workers.indexOf(worker) % DASHES.length] : undefined;
  const tracks = runs.flatMap(({ timeline, name: label, color }) =>
    isApart
      ? workersIn(timeline, name)
          .filter(({ worker }) => chosen === EACH || worker === chosen)
          .map(({ worker, values }) =>
            trackOf(timeline, drawn(timeline, values), { label: `${worker} · ${label}`, color, dash: dashOf(worker) }),
          )
      : trackOf(timeline, drawn(timeline, joinedSeries(timeline, name) ?? []), { label, color }),
  );
  const legend = isApart && chosen === EACH && workers.length <= DASHES.length && (
    <Legend>
      {workers.map((worker) => (
        <Key key={worker} sample={<Rule color="var(--muted)" dash={dashOf(worker)} />}>
          {worker}
        </Key>
      ))}
    </Legend>
  );
  const note = isApart ? (chosen === EACH ? undefined : chosen) : hasSeveral ? JOINS[SERIES[name].join] : undefined;
  return { ...strip, tracks, legend, note };
}

interface ComparedProps {
  runs: (DrawnRun & { timeline: Timeline | null })[];
  note?: string | null;
  /** In seconds. */
  stall?: { from: number; to: number };
}

export function ComparedTimelines({ runs: all, note, stall }: ComparedProps): ReactNode {
  const [state, set] = useFilters(["percentile", "worker"]);
  const runs = all.flatMap(({ timeline, ...run }) => (timeline ? { ...run, timeline } : []));
  const percentile = state.percentile === "p99" ? "p99" : "p50";
  const strips = withValues<ServerStrip>([
    ...ofLoad(runs, percentile === "p99" ? "P99" : "P50"),
    ...SERIES_NAMES.map((name) => ofServer(runs, name, state.worker)),
  ]);
  if (strips.length === 0) return null;
  const x = elapsedAxis(Math.max(...runs.map(({ timeline }) => endOf(timeline))));
  const workers = uniq(runs.flatMap(({ timeline }) => seriesOf(timeline).map(({ worker }) => worker)));
  const hasWorkers = runs.some(({ timeline }) => SERIES_NAMES.some((name) => workersIn(timeline, name).length > 1));
  const named = (some: DrawnRun[]): string => listInWords(some.map(({ name }) => name));
  const unrecorded = runs.filter(({ timeline }) => timeline.buckets.every(({ ok }) => ok === null));
  const notes = [
    runs.length > 1 && "Each run starts at its first request.",
    note,
    unrecorded.length > 0 &&
      `With no requests recorded, the server's first sample stands for that in ${named(unrecorded)}.`,
    runs.length < all.length && `There is no timeline for ${named(all.filter(({ timeline }) => !timeline))}.`,
    ...uniq(runs.map(({ timeline }) => timeline.seriesNote)),
  ];
  const actions = (
    <>
      {hasWorkers && (
        <Select
          label="Workers"
          unset="Joined"
          value={state.worker}
          options={[{ value: EACH, label: "Each" }, ...workers.sort(compareNaturally)]}
          onChange={(worker) => set({ worker })}
        />
      )}
      {strips.some(({ unit }) => unit === "ms") && (
        <Segmented
          label="Percentile"
          value={percentile}
          options={["p50", "p99"]}
          onChange={(value) => set({ percentile: value })}
        />
      )}
    </>
  );
  return (
    <Card title="Timelines" note={notes.filter(Boolean).join(" ")} actions={actions} anchor="timelines">
      <div className="flex flex-col gap-2">
        <RunLegend runs={runs} />
        <StripCharts
          className="md:grid-cols-2"
          charts={strips.map(({ most, note, unit, ...strip }) => ({
            ...strip,
            unit: note ? `${unit} · ${note}` : unit,
            x,
            y: amountAxis(unit, { most }),
            height: 140,
            spans: stall && [{ ...stall, label: "Stalled" }],
          }))}
        />
      </div>
    </Card>
  );
}
