import { recordedOf } from "@/lib/analysis/gates/requests";
import type { JoinedLoad } from "@/lib/analysis/ingest/assembly/join-loads";
import { QUARTER_HOUR } from "@/lib/analysis/runs/timeline/log-clock";
import { type Answer, answersOf, cancellationsOf, pausesIn, SEVERAL } from "@/lib/analysis/runs/timeline/observations";
import type { LoadTiming, LoggedPhase } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { known } from "@/lib/util/collections";
import { sortedFinite } from "@/lib/util/statistics";

/** How a load went, from whichever of its files there are. Times are seconds after its first request. */
export interface LoadCourse extends LoadTiming {
  /** Its first request in epoch milliseconds, or on the client's own clock if there are no records. */
  from: number | null;
  /** Its start on the client's own clock. */
  localStart: number | undefined;
  answers: Answer[];
  cancellations: Answer[];
  /** Whether its counts or its log show that not one request succeeded. */
  noneSucceeded: boolean;
  lastSuccess: number | null;
  /** The longest that this load went without a success while all was well. */
  usualSilence: number | null;
  longestLatency: number | null;
  /** Whether the tool is known to have seen the load through. Records alone do not show it. */
  finished: boolean;
  /** Whether its own log stops before its end. */
  brokenOff: boolean;
}

/** A log beside several loads tells of each, and the number of requests that returned says which is which. */
export function phaseOf(load: JoinedLoad, own: LoggedPhase[], shared: LoggedPhase[]): LoggedPhase | undefined {
  const recorded = load.counts ? recordedOf(load.counts) : 0;
  const fits = ({ returned }: LoggedPhase): boolean =>
    returned === recorded || returned === recorded - (load.counts?.cancelled ?? 0);
  const fitting = shared.filter(fits);
  return (
    own.findLast(fits) ?? (own.length === 1 ? own[0] : undefined) ?? (fitting.length === 1 ? fitting[0] : undefined)
  );
}

function longestOrdinaryGap(answers: Answer[]): number {
  const successes = answers.filter(({ failed }) => !failed);
  // With only a request or two open, a long gap is a long answer, and the next may be as long.
  const pauses = pausesIn(answers).filter(({ waiting }) => waiting >= SEVERAL);
  return successes.reduce((longest, { end }, at) => {
    const start = successes[at - 1]?.end ?? 0;
    return pauses.some(({ from, to }) => start <= from && end >= to) ? longest : Math.max(longest, end - start);
  }, 0);
}

const seconds = (metrics: Metrics, ...stats: string[]): number | null => {
  const milliseconds = stats.map((stat) => metrics[`e2e.${stat}`]).find((value) => value !== undefined);
  return milliseconds === undefined ? null : milliseconds / 1000;
};

/** With many requests in flight one of them is soon done, and with one the wait is as long as the longest. */
function estimatedGap(metrics: Metrics): number | null {
  const inFlight = (metrics.request_throughput ?? 0) * (seconds(metrics, "mean") ?? 0);
  if (inFlight >= 16) return seconds(metrics, "p50", "mean");
  return inFlight >= SEVERAL ? seconds(metrics, "p90", "p99", "max", "mean") : seconds(metrics, "max", "p99", "mean");
}

/** The tool's clock starts before the first request that has a record. The two are in different zones. */
function secondsBeforeFirstRecord(from: number | undefined, localStart: number | undefined): number {
  if (from === undefined || localStart === undefined) return 0;
  const gap = from - localStart;
  return Math.max(0, gap - Math.round(gap / QUARTER_HOUR) * QUARTER_HOUR) / 1000;
}

export function loadCourse(load: JoinedLoad, phase: LoggedPhase | undefined, missing: number | null): LoadCourse {
  const { records, metrics, counts } = load;
  const from = sortedFinite(records?.start ?? [])[0];
  const answers = records && from !== undefined ? answersOf(records, from) : [];
  const timing: LoadTiming = { ...known(phase?.timing ?? {}), ...load.timing };
  const { setSeconds, graceSeconds } = timing;
  const patience = setSeconds === undefined ? undefined : setSeconds + (graceSeconds ?? Number.POSITIVE_INFINITY);
  const elapsed = phase?.timing.elapsedSeconds ?? timing.elapsedSeconds;
  const early = secondsBeforeFirstRecord(from, load.localStart);
  const localStart = load.localStart && load.localStart - (timing.stampedAtEnd ? (metrics.duration ?? 0) * 1000 : 0);
  const span =
    metrics.duration ?? (counts?.ok && metrics.request_throughput ? counts.ok / metrics.request_throughput : null);
  return {
    ...timing,
    setSeconds: setSeconds && setSeconds - early,
    elapsedSeconds: elapsed && Math.min(elapsed, patience ?? elapsed) - early,
    from: from ?? localStart ?? null,
    localStart,
    answers,
    cancellations: records && from !== undefined && counts?.cancelled ? cancellationsOf(records, from) : [],
    noneSucceeded: (counts?.ok ?? phase?.returned) === 0,
    lastSuccess:
      answers.length > 0
        ? (answers.findLast(({ failed }) => !failed)?.end ?? null)
        : (timing.lastSuccessSeconds ?? span),
    usualSilence: answers.length > 0 ? longestOrdinaryGap(answers) : estimatedGap(metrics),
    longestLatency: seconds(metrics, "max", "p99", "mean"),
    finished:
      !load.aborted &&
      !load.incomplete &&
      (missing === null ? load.summarised || Boolean(phase?.ended) : missing === 0),
    brokenOff: phase !== undefined && !phase.ended && !load.summarised && missing !== 0,
  };
}
