import { sum } from "es-toolkit";
import type { ReactNode } from "react";
import type { DrawnRun } from "@/components/charts/drawn-run";
import { amountAxis, elapsedAxis, isWide, latencyAxis } from "@/components/charts/line-axes";
import { LineFigure } from "@/components/charts/line-figure";
import { scaleFor } from "@/components/charts/scales";
import type { LineAxis, Reading, TooltipRow, Track } from "@/components/charts/tracks";
import { logLink } from "@/lib/client/links";
import { edgeOf, onSharedBins } from "@/lib/domain/latencies/histogram";
import type { RecordedLatency, SampledRequest } from "@/lib/domain/latencies/latencies";
import { REQUEST_LATENCIES, type RequestLatency } from "@/lib/domain/latencies/requests";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatCount, formatDuration, formatMeasure } from "@/lib/util/display";

/** One latency of one run that has records. */
export interface Recorded extends RecordedLatency {
  run: DrawnRun;
  file: string | null;
  requests: SampledRequest[];
}

export interface RequestChartProps {
  latency: RequestLatency;
  all: Recorded[];
  subject: string;
}

/** The dots of more runs would hide one another, and their medians. */
export const MOST_DOTTED = 3;

export const requestName = ({ line, position }: SampledRequest): string =>
  line === null ? `Request ${formatCount(position)}` : `Line ${formatCount(line)}`;

export const recordLink = ({ run, file }: Recorded, { line }: SampledRequest): string | undefined =>
  file === null || line === null ? undefined : logLink(run.id, file, line);

function readingOf(own: Recorded, request: SampledRequest, isNamed: boolean): Reading {
  const row = (name: string, value: number | null, format: (value: number) => string): TooltipRow[] =>
    value === null ? [] : [[name, format(value)]];
  return {
    title: `${isNamed ? `${own.run.name}: ` : ""}${requestName(request)}`,
    href: recordLink(own, request),
    rows: [
      ...row("Sent at", request.sentAt, formatDuration),
      ...row("Input tokens", request.inputTokens, formatCount),
      ...row("Output tokens", request.outputTokens, formatCount),
      ...REQUEST_LATENCIES.flatMap((name) =>
        row(metricInfo(name).label, request[name], (ms) => formatMeasure(ms, "ms")),
      ),
    ],
  };
}

export function HistogramChart({ latency, all, subject }: RequestChartProps): ReactNode {
  const most = Math.max(...all.map(({ histogram }) => sum(histogram.counts)));
  const shared = onSharedBins(
    all.map(({ histogram }) => histogram),
    Math.min(64, Math.max(12, 2 * Math.sqrt(most)) * Math.sqrt(all.length)),
  );
  const bins = all.map(({ run }, at) => {
    const [own, total] = [shared[at], sum(shared[at]?.counts ?? [])];
    const each = own?.counts.map((count, bin) => ({ from: edgeOf(own, bin), to: edgeOf(own, bin + 1), count }));
    return { run, total, each: each ?? [] };
  });
  const edges = bins[0]?.each ?? [];
  const log = latencyAxis(true);
  const [from = 1, to = 1] = [edges[0]?.from, edges.at(-1)?.to];
  // The bins are of one ratio, so they are of one width on an axis of logarithms, whatever its ticks are.
  const x: LineAxis = {
    title: metricInfo(latency).label,
    format(at) {
      const bin = edges.find((each) => 2 ** at < each.to);
      return `${log.format(bin?.from ?? from)} to ${log.format(bin?.to ?? to)}`;
    },
    scale(_values, room) {
      const { ticks, format } = latencyAxis(to > 4 * from).scale([from, to], room);
      return {
        domain: [Math.log2(from), Math.log2(to)],
        ticks: ticks.filter((tick) => tick >= from && tick <= to).map(Math.log2),
        format: (at) => format(Number((2 ** at).toPrecision(9))),
      };
    },
  };
  const tracks = bins.flatMap(({ run, total, each }): Track[] => {
    const points = each.map(({ from, to, count }): [number, number] => [
      Math.log2(from * to) / 2,
      (100 * count) / total,
    ]);
    const track = { label: run.name, points, reach: 0.5 / (shared[0]?.perDoubling ?? 1) };
    const fill = `color-mix(in srgb, ${run.color} ${all.length > 1 ? 12 : 25}%, transparent)`;
    return [
      { ...track, shape: "area", color: fill, silent: true },
      { ...track, shape: "steps", color: run.color },
    ];
  });
  return (
    <LineFigure
      title="Histogram"
      note={`% of requests${to > 4 * from ? " · log scale" : ""}`}
      {...{ subject, tracks, x }}
      y={amountAxis("%")}
      rows={() =>
        bins.flatMap(({ run, each }) =>
          each.map(({ from, to, count }) => ({
            run: run.name,
            runId: run.id,
            fromMs: from,
            toMs: to,
            requests: count,
          })),
        )
      }
    />
  );
}

interface ScatterProps extends RequestChartProps {
  title: string;
  along: "sentAt" | "position" | "inputTokens";
  x: LineAxis;
}

function Scatter({ latency, all, subject, title, along, x }: ScatterProps): ReactNode {
  const mediansOf = (own: Recorded): [number, number][] => (along === "inputTokens" ? own.byInput : own.byTime);
  const dots = (all.length <= MOST_DOTTED ? all : []).map((own): Track => {
    const requests = own.requests.filter((request) => request[along] !== null);
    return {
      label: own.run.name,
      color: own.run.color,
      shape: "dots",
      points: requests.map((request) => [request[along] ?? 0, request[latency]]),
      readingOf: (at) => requests[at] && readingOf(own, requests[at], all.length > 1),
    };
  });
  const medians = all.map((own): Track => {
    const points = mediansOf(own);
    const reach = ((points.at(-1)?.[0] ?? 0) - (points[0]?.[0] ?? 0)) / (2 * points.length);
    const marker = points.length <= 12 && dots.length === 0 ? own.run.marker : undefined;
    return { label: own.run.name, color: own.run.color, points, reach, marker };
  });
  const tracks = [...dots, ...medians];
  const log = isWide(tracks.flatMap(({ points }) => points.flatMap(([, y]) => y ?? [])));
  return (
    <LineFigure
      title={title}
      note={log ? "log scale" : undefined}
      {...{ subject, tracks, x }}
      y={latencyAxis(log)}
      rows={() =>
        all.flatMap((own) => [
          ...mediansOf(own).map(([at, ms]) => ({ run: own.run.name, of: "median", [along]: at, [latency]: ms })),
          ...own.requests.map((request) => ({ run: own.run.name, of: "sampled request", ...request })),
        ])
      }
    />
  );
}

function countAxis(title: string, log: boolean): LineAxis {
  return { title, log, format: formatCount, scale: (values, room) => scaleFor(log ? "log" : "linear", values, room) };
}

const isTimed = ({ requests }: Recorded): boolean => requests.some(({ sentAt }) => sentAt !== null);

/** Some tools list their requests with no times. Their order is the next best thing. */
export function TimeChart(props: RequestChartProps): ReactNode {
  const timed = props.all.filter(isTimed);
  const { label } = metricInfo(props.latency);
  return timed.length > 0 ? (
    <Scatter {...props} all={timed} title={`${label} against time`} along="sentAt" x={elapsedAxis(0, "Sent at")} />
  ) : (
    <Scatter {...props} title={`${label} by request`} along="position" x={countAxis("Request, as listed", false)} />
  );
}

export const inputLengths = (all: Recorded[]): number[] =>
  all.flatMap(({ requests }) => requests.flatMap(({ inputTokens }) => inputTokens ?? []));

export function InputChart(props: RequestChartProps): ReactNode {
  const x = countAxis("Input tokens", isWide(inputLengths(props.all)));
  return (
    <Scatter {...props} title={`${metricInfo(props.latency).label} against input length`} along="inputTokens" x={x} />
  );
}
