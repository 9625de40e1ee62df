"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS, GRID, Y_AXIS_WIDTH } from "@/components/charts/axis-style";
import { Rule } from "@/components/charts/legend";
import { DASHES } from "@/components/charts/series";
import { TooltipBox } from "@/components/charts/tooltip";
import { useWidth } from "@/components/charts/use-width";
import { Card } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { logLink } from "@/lib/client/links";
import { isPresent } from "@/lib/domain/collections";
import { formatCompact, formatCount, formatDuration, formatNumber, formatTime } from "@/lib/domain/display";
import type { Run } from "@/lib/domain/run";
import type { Bucket, Timeline } from "@/lib/domain/timeline";
import { REQUEST_COLORS } from "./accounting";
import { type Strip, TimelineStrip } from "./timeline-strip";

const MAIN = "var(--accent)";
/** Not the first three series colours, which readers know as hardware. */
const WORKER_COLORS = [MAIN, "var(--series-3)", "var(--series-5)", "var(--series-7)"];

function stripsOf({ buckets, gauges, stepSeconds }: Timeline): Strip[] {
  const scaled = (values: (number | null)[], factor: number): (number | null)[] =>
    values.map((value) => (value === null ? null : value * factor));
  const track = (label: string, key: keyof Bucket, color = MAIN, factor = 1): Strip["tracks"][number] => ({
    label,
    color,
    values: scaled(
      buckets.map((bucket) => bucket[key]),
      factor,
    ),
  });
  const byWorker = (key: "kvCacheUse" | "queued", factor: number): Strip["tracks"] =>
    gauges.map((gauge, index) => ({
      label: gauge.worker,
      color: WORKER_COLORS[index % WORKER_COLORS.length] ?? MAIN,
      dash: DASHES[Math.floor(index / WORKER_COLORS.length)],
      values: scaled(gauge[key], factor),
    }));
  const strips: Strip[] = [
    {
      title: "Finished",
      unit: "requests/s",
      stacked: true,
      tracks: [
        track("OK", "ok", REQUEST_COLORS.ok, 1 / stepSeconds),
        track("Cancelled", "cancelled", REQUEST_COLORS.cancelled, 1 / stepSeconds),
        track("Errored", "errored", REQUEST_COLORS.errored, 1 / stepSeconds),
      ],
    },
    { title: "In flight", unit: "recorded requests", tracks: [track("In flight", "inFlight")] },
    { title: "Output throughput", unit: "tokens/s", tracks: [track("Tokens/s", "outputThroughput")] },
    {
      title: "End-to-end latency",
      unit: "ms",
      tracks: [track("p50", "e2eP50"), track("p99", "e2eP99", "var(--muted)")],
    },
    { title: "TTFT", unit: "ms", tracks: [track("p50", "ttftP50"), track("p99", "ttftP99", "var(--muted)")] },
    { title: "KV-cache use", unit: "%", tracks: byWorker("kvCacheUse", 100) },
    { title: "Queue depth", unit: "requests", tracks: byWorker("queued", 1) },
  ];
  return strips
    .map((strip) => ({ ...strip, tracks: strip.tracks.filter(({ values }) => values.some(isPresent)) }))
    .filter(({ tracks }) => tracks.length > 0);
}

function Strips({ run, timeline }: { run: Run; timeline: Timeline }): ReactNode {
  const [width, measured] = useWidth();
  const strips = stripsOf(timeline);
  return (
    <Card
      title="Timeline"
      note={`From ${formatTime(timeline.startedAt)}, in steps of ${formatDuration(timeline.stepSeconds)}. ${timeline.clock ?? ""}`}
      className="xl:col-span-2"
    >
      {timeline.markers.length > 0 && (
        <ul aria-label="First errors" className="mb-3 flex flex-col gap-0.5 text-xs">
          {timeline.markers.slice(0, 4).map(({ at, label, file, line }) => (
            <li key={file} className="flex items-center gap-2">
              <Rule color="var(--bad)" dash="3 2" upright />
              <span className="shrink-0 text-muted tabular-nums">{formatDuration(at)}</span>
              <Link
                className="truncate hover:text-accent hover:underline"
                prefetch={false}
                href={logLink(run.id, file ?? "", line)}
              >
                {label}
              </Link>
            </li>
          ))}
        </ul>
      )}
      <div ref={measured} className="relative flex flex-col gap-1 overflow-x-clip">
        {width > 0 &&
          strips.map((strip, index) => (
            <TimelineStrip
              key={strip.title}
              strip={strip}
              timeline={timeline}
              observations={run.observations}
              width={width}
              showsAxis={index === strips.length - 1}
            />
          ))}
      </div>
    </Card>
  );
}

function Histogram({ bins }: { bins: Timeline["histogram"] }): ReactNode {
  const [width, measured] = useWidth();
  return (
    <Card title="Latency histogram" note="Successful requests, by end-to-end latency" className="self-start">
      <div ref={measured} role="img" aria-label="Latency histogram" className="h-56 overflow-x-clip">
        {width > 0 && (
          <BarChart
            width={width}
            height={224}
            data={bins}
            barCategoryGap={1}
            margin={{ top: 8, right: 16, bottom: 2, left: 0 }}
            accessibilityLayer={false}
          >
            <CartesianGrid {...GRID} />
            <XAxis
              {...AXIS}
              dataKey="from"
              interval="equidistantPreserveStart"
              minTickGap={20}
              tickFormatter={formatCompact}
              height={38}
              label={{ value: "ms · lower is better", position: "insideBottom", offset: 0, ...AXIS.tick }}
            />
            <YAxis
              {...AXIS}
              width={Y_AXIS_WIDTH}
              axisLine={false}
              allowDecimals={false}
              tickFormatter={formatCompact}
            />
            <Bar dataKey="count" fill={MAIN} fillOpacity={0.75} isAnimationActive={false} />
            <Tooltip
              isAnimationActive={false}
              cursor={{ fill: "var(--raised)" }}
              content={({ active, label }) => {
                const bin = active ? bins.find(({ from }) => from === Number(label)) : undefined;
                return (
                  bin && (
                    <TooltipBox
                      title={`${formatNumber(bin.from)} to ${formatNumber(bin.to)} ms`}
                      rows={[["Requests", formatCount(bin.count)]]}
                    />
                  )
                );
              }}
            />
          </BarChart>
        )}
      </div>
    </Card>
  );
}

export function RunTimeline({ run }: { run: Run }): ReactNode {
  const query = useApi<{ timeline: Timeline | null }>(`/runs/${run.id}/timeline`);
  return (
    <Loaded query={query} height={0}>
      {({ timeline }) =>
        timeline && (
          <div className={`grid gap-4 ${timeline.histogram.length > 0 ? "xl:grid-cols-3" : "xl:grid-cols-2"}`}>
            <Strips run={run} timeline={timeline} />
            {timeline.histogram.length > 0 && <Histogram bins={timeline.histogram} />}
          </div>
        )
      }
    </Loaded>
  );
}
