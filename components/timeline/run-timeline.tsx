import { sum, uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { Key, Legend, Rule, Swatch } from "@/components/charts/legend";
import { limitLabel } from "@/components/charts/limit-labels";
import { limitsToReach } from "@/components/charts/limit-lines";
import { amountAxis, elapsedAxis } from "@/components/charts/line-axes";
import { DASHES } from "@/components/charts/series";
import type { Track } from "@/components/charts/tracks";
import { REQUEST_COLORS } from "@/components/run/accounting";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { logLink } from "@/lib/client/links";
import { type Limit, limitsOn } from "@/lib/domain/gates/metric-limits";
import type { Run } from "@/lib/domain/runs/run";
import { SERIES_NAMES } from "@/lib/domain/runs/series-names";
import type { Bucket, Timeline } from "@/lib/domain/runs/timeline";
import { seriesOf } from "@/lib/domain/runs/timeline-series";
import { formatDuration, formatTime } from "@/lib/util/display";
import { type StripChart, StripCharts } from "./strip-charts";
import { columnOf, endOf, rateOf, type Strip, seriesStrip, trackOf, withValues, workerLook, workersIn } from "./strips";

interface LimitedStrip extends Strip {
  /** Limits on the whole run, by the name of the track that each is on. */
  limits?: { name?: string; limits: Limit[] }[];
}

const MAIN = "var(--accent)";

/** Each area holds those before it too, and is drawn under them. */
function finished(timeline: Timeline): Track[] {
  const kinds = [
    { label: "OK", color: REQUEST_COLORS.ok, values: rateOf(timeline, "ok") },
    { label: "Cancelled", color: REQUEST_COLORS.cancelled, values: rateOf(timeline, "cancelled") },
    { label: "Errored", color: REQUEST_COLORS.errored, values: rateOf(timeline, "errored") },
  ].filter(({ values }, at) => at === 0 || values.some(Boolean));
  return kinds
    .map((kind, at) => {
      const stacked = kind.values.map((value, step) =>
        value === null ? null : sum(kinds.slice(0, at + 1).map(({ values }) => values[step] ?? 0)),
      );
      return trackOf(timeline, stacked, { ...kind, shape: "area" });
    })
    .reverse();
}

function stripsOf(timeline: Timeline, run: Run): LimitedStrip[] {
  const track = (label: string, key: keyof Bucket, look = {}): Track =>
    trackOf(timeline, columnOf(timeline, key), { label, color: MAIN, ...look });
  const latency = (title: string, family: "e2e" | "ttft"): LimitedStrip => ({
    title,
    unit: "ms",
    limits: ["p50", "p99"].map((name) => ({ name, limits: limitsOn(run, `${family}.${name}`) })),
    tracks: [track("p50", `${family}P50`), track("p99", `${family}P99`, { color: "var(--muted)", dash: DASHES[1] })],
  });
  const limitsOf = (metric: string): LimitedStrip["limits"] => [{ limits: limitsOn(run, metric) }];
  const workers = uniq(seriesOf(timeline).map(({ worker }) => worker));
  const ofServer = SERIES_NAMES.map((name) => {
    const { drawn, ...strip } = seriesStrip(name);
    const tracks = workersIn(timeline, name).map(({ worker, values }) =>
      trackOf(timeline, drawn(timeline, values), workerLook(worker, workers)),
    );
    return { ...strip, tracks };
  });
  return withValues<LimitedStrip>([
    { title: "Finished", unit: "requests/s", limits: limitsOf("request_throughput"), tracks: finished(timeline) },
    { title: "In flight", unit: "requests", tracks: [track("Recorded", "inFlight")] },
    {
      title: "Output throughput",
      unit: "tokens/s",
      limits: limitsOf("output_throughput"),
      tracks: [track("Output", "outputThroughput")],
    },
    latency("End-to-end latency", "e2e"),
    latency("TTFT", "ttft"),
    ...ofServer,
  ]);
}

function chartOf({ limits = [], most, ...strip }: LimitedStrip): Omit<StripChart, "x"> {
  const { tracks, unit } = strip;
  const heights = [0, ...tracks.flatMap(({ points }) => points.flatMap(([, y]) => y ?? []))];
  const reached = limitsToReach(
    limits.map((each) => ({ steps: [{ x: 0, limits: each.limits }] })),
    heights,
  );
  const labels = limits.flatMap(({ name = "", limits: own }) =>
    own.map(
      (each) => `${limitLabel({ ...each, names: [name] })}${reached.includes(each.limit) ? "" : " (off the scale)"}`,
    ),
  );
  const keyed = tracks[0]?.shape === "area" ? tracks.toReversed() : tracks;
  const legend = (tracks.length > 1 || labels.length > 0) && (
    <Legend>
      {(tracks.length > 1 ? keyed : []).map(({ label, color, dash, shape }) => (
        <Key key={label} sample={shape === "area" ? <Swatch color={color} /> : <Rule color={color} dash={dash} />}>
          {label}
        </Key>
      ))}
      {labels.length > 0 && <Key sample={<Rule color="var(--bad)" dash="4 3" />}>{labels.join(", ")}</Key>}
    </Legend>
  );
  return { ...strip, legend, limits: reached, y: amountAxis(unit, { most, include: reached }), height: 104 };
}

function FirstErrors({ run, timeline: { markers } }: { run: Run; timeline: Timeline }): ReactNode {
  if (markers.length === 0) return null;
  return (
    <ul aria-label="First errors" className="mb-3 flex flex-col gap-0.5 text-xs">
      {markers.slice(0, 4).map(({ at, label, file, line }) => (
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
  );
}

export function RunTimeline({ run, timeline }: { run: Run; timeline: Timeline }): ReactNode {
  const [strips, end] = [stripsOf(timeline, run), endOf(timeline)];
  const stalls = run.observations.filter(({ kind, from }) => kind === "stall" && from < end);
  const charts = strips.map((strip, at) => ({
    ...chartOf(strip),
    x: elapsedAxis(end),
    faults: timeline.markers.map((marker) => marker.at),
    spans: stalls.map(({ from, to }) => ({
      from,
      to: Math.min(end, to ?? end),
      label: at === 0 ? "Stalled" : undefined,
    })),
  }));
  const notes = [
    // Some tools time their requests by a clock that starts with the machine.
    `${timeline.startedAt > "2001" ? `From ${formatTime(timeline.startedAt)}, in` : "In"} steps of ${formatDuration(timeline.stepSeconds)}.`,
    strips.some((strip) => strip.limits?.some(({ limits }) => limits.length > 0)) &&
      "A limit is on the whole run, so one step may be past it.",
    timeline.clock,
    timeline.seriesNote,
  ];
  return (
    <Card title="Timeline" note={notes.filter(Boolean).join(" ")} anchor="timeline">
      <FirstErrors run={run} timeline={timeline} />
      <StripCharts charts={charts} className={charts.length > 5 ? "lg:grid-cols-2" : ""} />
    </Card>
  );
}
