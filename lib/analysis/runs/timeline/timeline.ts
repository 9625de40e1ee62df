import { maxBy, uniqBy } from "es-toolkit";
import { silencesIn } from "@/lib/analysis/explanation/silences";
import type { NamedLog } from "@/lib/analysis/failures/events";
import { seriesOfLogs } from "@/lib/analysis/server-metrics/logs";
import type { ServerCourses } from "@/lib/analysis/server-metrics/server-metrics";
import { workersOf } from "@/lib/analysis/server-metrics/workers";
import type { RequestRecords } from "@/lib/domain/ingest/evidence";
import type { Finding, Observation } from "@/lib/domain/runs/run";
import type { Timeline } from "@/lib/domain/runs/timeline";
import { isPresent } from "@/lib/util/collections";
import { formatDuration } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { sortedFinite } from "@/lib/util/statistics";
import { clip } from "@/lib/util/text";
import { fitLogClock, type LogClock } from "./log-clock";
import { answersOf, driftingWorkers, kvDrift, latencyDrift, recordsStop, stall, startOfErrors } from "./observations";
import { type Axis, latencyHistogram, requestBuckets, rounded, slotOf } from "./requests";
import { allSeries, shownSeries } from "./series";
import { type Bucketed, slicedBuckets } from "./slices";

interface TimelineInput {
  records: RequestRecords | undefined;
  /** In place of the records, for a load that still runs. */
  bucketed?: Bucketed;
  localStart: number | undefined;
  missing: number;
  logs: NamedLog[];
  findings: Finding[];
  server: ServerCourses;
  cancels: boolean;
  /** A stall that lasted to the end, which the records alone do not show. */
  wedge: Observation | null;
}

export const MOST_BUCKETS = 120;
const MOST_WORKERS = 8;
const AS_PRINTED: LogClock = {
  toEpoch: (_log, time) => time,
  note: "There are no per-request records, so times are the logs' own, from when the server first reported work.",
};

const workerName = (log: NamedLog): string => log.worker ?? baseName(log.file);

function gaugesOf(logs: NamedLog[], clock: LogClock, axis: Axis): Timeline["gauges"] {
  const series = logs.map((log) => {
    const blank = (): (number | null)[] => Array.from({ length: axis.size }, () => null);
    const gauge = { worker: workerName(log), kvCacheUse: blank(), queued: blank() };
    for (const sample of log.gauges) {
      const time = clock.toEpoch(log, sample.time);
      if (time < axis.from - 1000 || time > axis.from + axis.size * axis.step) continue;
      for (const name of ["kvCacheUse", "queued"] as const) {
        const [value, slot] = [sample[name], slotOf(axis, time)];
        if (value !== null) gauge[name][slot] = rounded(Math.max(value, gauge[name][slot] ?? 0));
      }
    }
    return gauge;
  });
  return series.filter(({ kvCacheUse, queued }) => [...kvCacheUse, ...queued].some(isPresent));
}

/** A chart has room for a few workers, and those that drift must be among them. */
function shownWorkers(gauges: Timeline["gauges"], drifting: string[]): Timeline["gauges"] {
  const shown = new Set([...gauges.filter(({ worker }) => drifting.includes(worker)), ...gauges]);
  const kept = [...shown].slice(0, MOST_WORKERS);
  return gauges.filter((gauge) => kept.includes(gauge));
}

/** The cause, and each other log's first error or its stall. */
function markersOf({ logs, findings }: TimelineInput, clock: LogClock, from: number): Timeline["markers"] {
  const firsts = logs.flatMap((log) => {
    const cause = log.events.find(
      (event) => findings[0]?.role === "cause" && log.file === findings[0].file && event.line === findings[0].line,
    );
    const event =
      cause ??
      log.events.find(({ fatal }) => fatal) ??
      log.events.find((each) => each.class === "error" || each.class === "request");
    const marked = event ?? (log.stall && { ...log.stall, message: `no progress, with ${log.stall.waiting}` });
    if (!marked || marked.time === null) return [];
    return [
      {
        at: (clock.toEpoch(log, marked.time) - from) / 1000,
        label: `${workerName(log)}: ${clip(marked.message, 120)}`,
        file: log.file,
        line: marked.line,
        cause,
      },
    ];
  });
  return firsts
    .sort((a, b) => Number(Boolean(b.cause)) - Number(Boolean(a.cause)) || a.at - b.at)
    .map(({ cause: _cause, ...marker }) => marker);
}

/** A long prefill also shows no throughput, for a report or two. */
const LEAST_LOGGED_PAUSE_SECONDS = 60;

function loggedPause(logs: NamedLog[], clock: LogClock, start: number): Observation | null {
  const pauses = logs.flatMap((log): Observation[] => {
    if (!log.pause?.time || !log.pause.lastTime) return [];
    const [from = 0, to = 0] = [log.pause.time, log.pause.lastTime].map(
      (time) => (clock.toEpoch(log, time) - start) / 1000,
    );
    const text = `${workerName(log)} stalled at ${formatDuration(from)} with ${log.pause.waiting}, and resumed after ${formatDuration(to - from)}.`;
    return to - from < LEAST_LOGGED_PAUSE_SECONDS ? [] : [{ kind: "stall", text, from, to }];
  });
  return maxBy(pauses, ({ from, to }) => (to ?? from) - from) ?? null;
}

function spanOf(starts: number[], ends: number[]): { from: number; to: number } | null {
  const [from, to] = [sortedFinite(starts)[0], sortedFinite(ends).at(-1)];
  return from !== undefined && to !== undefined && to > from ? { from, to } : null;
}

/** The load and the logs on one downsampled axis, and what stands out on it, in words. */
export function buildTimeline(input: TimelineInput): { timeline: Timeline | null; observations: Observation[] } {
  const { records, logs, missing, wedge, server } = input;
  const sliced = records
    ? null
    : (input.bucketed ??
      slicedBuckets(server.slices, server.span?.from ?? input.localStart ?? 0, input.cancels, MOST_BUCKETS));
  const ofSlices = sliced && { from: sliced.axis.from, to: sliced.axis.from + sliced.axis.size * sliced.axis.step };
  const ofLoad = records ? spanOf(records.start, records.end) : (ofSlices ?? server.span);
  const gaugeTimes =
    records || ofLoad
      ? []
      : logs.flatMap((log) =>
          log.gauges.flatMap(({ time, kvCacheUse, queued }) => ((kvCacheUse ?? queued) === null ? [] : time)),
        );
  const span = ofLoad ?? spanOf(gaugeTimes, gaugeTimes);
  if (!span) return { timeline: null, observations: wedge ? [wedge] : [] };
  const clock = ofLoad ? fitLogClock(logs, span, input.localStart) : AS_PRINTED;
  const seconds = (span.to - span.from) / 1000;
  const logsEnd =
    clock &&
    Math.max(
      ...logs.flatMap((log) => (log.lastTime === null ? [] : [(clock.toEpoch(log, log.lastTime) - span.from) / 1000])),
    );
  // The axis runs on past the last record only as far as a hang needs to be seen.
  const watched = Math.max(seconds, (records && wedge?.to) || 0, (missing > 0 && logsEnd) || 0);
  const shown = sliced ? seconds : Math.min(watched, seconds * (wedge ? 4 : 2));
  // A step has about eight requests, or else two reports in a log or a second of scrapes.
  const forLoad = Math.max(12, records ? records.status.length / 8 : ofLoad ? seconds : gaugeTimes.length / 2);
  const size = sliced?.axis.size ?? Math.min(MOST_BUCKETS, Math.round((forLoad * shown) / seconds));
  const axis = { from: span.from, step: (shown * 1000) / size, size };
  const buckets = sliced?.buckets ?? requestBuckets(records, axis, span.to);
  const logged = clock ? workersOf(seriesOfLogs(logs, clock.toEpoch)) : [];
  const series = allSeries({ sources: [server.engines, logged, server.frontends], gpus: server.gpus }, axis);
  const gauges = clock ? gaugesOf(logs, clock, axis) : [];
  const markers = (clock ? markersOf(input, clock, span.from) : [])
    .filter(({ at }) => at >= -1 && at <= shown + 60)
    .map((marker) => ({ ...marker, at: Math.min(shown, Math.max(0, marker.at)) }));
  const answers = records ? answersOf(records, span.from) : [];
  const mostInFlight = Math.max(...buckets.map(({ inFlight }) => inFlight ?? 0));
  const errors = startOfErrors(answers);
  // Where a storm runs to the last record, the harness gave up on a dead server, which is no stall.
  const endsInStorm = Boolean(errors?.to) && errors?.to === answers.at(-1)?.end;
  const stopped = records && !endsInStorm ? recordsStop(seconds, missing, logsEnd) : null;
  // Without records a log may span a whole sweep, in which KV use rises with the load.
  const scrapedKv = series.flatMap(({ name, worker, values }) =>
    name === "kvUse" ? [{ worker, kvCacheUse: values, queued: [] }] : [],
  );
  const drifting =
    ofLoad || logs.some(({ role }) => role)
      ? driftingWorkers(
          gauges.length > 0 ? gauges : scrapedKv,
          wedge ? slotOf(axis, span.from + wedge.from * 1000) : size,
        )
      : [];
  const pause = stall(answers) ?? (records || !clock ? null : loggedPause(logs, clock, span.from));
  // The records show a wedge by themselves only where its requests ended in errors.
  const unseen = pause && wedge && (pause.to ?? 0) > wedge.from ? null : wedge;
  const observations = [
    pause,
    unseen ?? (pause ? null : stopped),
    errors,
    latencyDrift(answers, mostInFlight),
    kvDrift(drifting),
  ].filter(isPresent);
  const timed = logs.some((log) => log.firstTime !== null);
  const { seriesNote, ...drawn } = shownSeries(series, [...server.notable, ...drifting.map(({ worker }) => worker)]);
  const timeline: Timeline = {
    startedAt: new Date(span.from).toISOString(),
    stepSeconds: axis.step / 1000,
    buckets,
    gauges: shownWorkers(
      gauges,
      drifting.map(({ worker }) => worker),
    ),
    ...drawn,
    seriesNote: [sliced?.note, seriesNote].filter(isPresent).join(" ") || undefined,
    silences: records && silencesIn(records, span.from),
    markers: uniqBy(markers, ({ file }) => file).slice(0, MOST_WORKERS),
    histogram: latencyHistogram(records),
    clock:
      clock?.note ?? (timed ? "The logs' times fit the load in no time zone, so they are left off this axis." : null),
  };
  return { timeline, observations };
}
