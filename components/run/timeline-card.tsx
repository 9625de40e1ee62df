"use client";

import type { ReactNode } from "react";
import { Rule } from "@/components/charts/legend";
import { DASHES } from "@/components/charts/series";
import { useWidth } from "@/components/charts/use-width";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { logLink } from "@/lib/client/links";
import { limitsOn } from "@/lib/domain/gates/metric-limits";
import type { Run } from "@/lib/domain/runs/run";
import type { Bucket, Timeline } from "@/lib/domain/runs/timeline";
import { isPresent } from "@/lib/util/collections";
import { formatDuration, formatTime } from "@/lib/util/display";
import { REQUEST_COLORS } from "./accounting";
import { type Strip, TimelineStrip } from "./timeline-strip";

// From here, so that both arrive as one download.
export { Histogram } from "./histogram";

const MAIN = "var(--accent)";
/** Not the first three series colours, which readers know as hardware. */
const WORKER_COLORS = [MAIN, "var(--series-3)", "var(--series-5)", "var(--series-7)"];

function stripsOf({ buckets, gauges, stepSeconds }: Timeline, run: Run): Strip[] {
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
  const tail = (key: keyof Bucket): Strip["tracks"][number] => ({
    ...track("p99", key, "var(--muted)"),
    dash: DASHES[1],
  });
  const byWorker = (key: "kvCacheUse" | "queued", factor: number): Strip["tracks"] =>
    gauges.map((gauge, index) => ({
      label: gauge.worker,
      color: WORKER_COLORS[index % WORKER_COLORS.length] ?? MAIN,
      dash: DASHES[Math.floor(index / WORKER_COLORS.length)],
      values: scaled(gauge[key], factor),
    }));
  const limitsAt = (family: string): Strip["limits"] =>
    ["p50", "p99"].map((name) => ({ name, limits: limitsOn(run, `${family}.${name}`) }));
  const strips: Strip[] = [
    {
      title: "Finished",
      unit: "requests/s",
      stacked: true,
      limits: [{ limits: limitsOn(run, "request_throughput") }],
      tracks: [
        track("OK", "ok", REQUEST_COLORS.ok, 1 / stepSeconds),
        track("Cancelled", "cancelled", REQUEST_COLORS.cancelled, 1 / stepSeconds),
        track("Errored", "errored", REQUEST_COLORS.errored, 1 / stepSeconds),
      ],
    },
    { title: "In flight", unit: "recorded requests", tracks: [track("In flight", "inFlight")] },
    {
      title: "Output throughput",
      unit: "tokens/s",
      limits: [{ limits: limitsOn(run, "output_throughput") }],
      tracks: [track("Tokens/s", "outputThroughput")],
    },
    {
      title: "End-to-end latency",
      unit: "ms",
      limits: limitsAt("e2e"),
      tracks: [track("p50", "e2eP50"), tail("e2eP99")],
    },
    { title: "TTFT", unit: "ms", limits: limitsAt("ttft"), tracks: [track("p50", "ttftP50"), tail("ttftP99")] },
    { title: "KV-cache use", unit: "%", most: 100, tracks: byWorker("kvCacheUse", 100) },
    { title: "Queue depth", unit: "requests", tracks: byWorker("queued", 1) },
  ];
  return strips
    .map((strip) => ({ ...strip, tracks: strip.tracks.filter(({ values }) => values.some(isPresent)) }))
    .filter(({ tracks }) => tracks.length > 0);
}

export function TimelineCard({ run, timeline }: { run: Run; timeline: Timeline }): ReactNode {
  const [width, measured] = useWidth();
  const strips = stripsOf(timeline, run);
  const hasLimit = strips.some((strip) => strip.limits?.some(({ limits }) => limits.length > 0));
  // Some tools time their requests by a clock that starts with the machine.
  const isDated = timeline.startedAt > "2001";
  return (
    <Card
      title="Timeline"
      note={`${isDated ? `From ${formatTime(timeline.startedAt)}, in` : "In"} steps of ${formatDuration(timeline.stepSeconds)}. ${hasLimit ? "A limit is on the whole run, so one step may be past it. " : ""}${timeline.clock ?? ""}`}
    >
      {timeline.markers.length > 0 && (
        <ul aria-label="First errors" className="mb-3 flex flex-col gap-0.5 text-xs">
          {timeline.markers.slice(0, 4).map(({ at, label, file, line }) => (
            <li key={file} className="flex items-start gap-2">
              <Rule color="var(--bad)" dash="3 2" upright />
              <span className="shrink-0 text-muted tabular-nums">{formatDuration(at)}</span>
              <Link
                className="line-clamp-2 [overflow-wrap:anywhere] hover:text-accent hover:underline"
                href={logLink(run.id, file ?? "", line)}
              >
                {label}
              </Link>
            </li>
          ))}
        </ul>
      )}
      <div ref={measured} aria-busy={width === 0} className="relative flex flex-col gap-1 overflow-x-clip">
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
