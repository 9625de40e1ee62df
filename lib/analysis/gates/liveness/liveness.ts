import type { NamedLog } from "@/lib/analysis/failures/events";
import { describeAbort, recordedOf } from "@/lib/analysis/gates/requests";
import type { JoinedLoad } from "@/lib/analysis/ingest/assembly/join-loads";
import { fitLogClock } from "@/lib/analysis/runs/timeline/log-clock";
import type { FileFacts } from "@/lib/domain/ingest/file-facts";
import type { MedianQueue } from "@/lib/domain/server-metrics/series";
import { isPresent } from "@/lib/util/collections";
import { formatDuration, plural } from "@/lib/util/display";
import type { LoadCourse } from "./load-course";
import {
  cancellationsAtEnd,
  endedEarly,
  failuresAtEnd,
  type Generating,
  longWaitAtEnd,
  lostRequests,
  noTokens,
  nothingReturned,
  silenceAtEnd,
  timeoutsAtEnd,
} from "./load-signs";
import { type LoadTime, neverReady, refusalsAtEnd, stalledLog, stalledQueue, stoppedGeneration } from "./server-signs";
import type { Sign } from "./sign";

export interface LivenessInput {
  load: JoinedLoad;
  course: LoadCourse;
  logs: NamedLog[];
  medianQueue: MedianQueue | undefined;
  /** Whether an evaluation got its answers from the server. */
  scored: boolean;
  hasOutcome: boolean;
}

export interface Liveness {
  gate: FileFacts["liveness"];
  stall?: Sign["stall"];
}

export function loadTimeOf(logs: NamedLog[], course: LoadCourse): LoadTime {
  const { from, elapsedSeconds, lastSuccess, localStart } = course;
  if (from === null) return () => null;
  const clock = fitLogClock(logs, { from, to: from + (elapsedSeconds ?? lastSuccess ?? 0) * 1000 }, localStart);
  return (log, time) => (clock && time !== null ? (clock.toEpoch(log, time) - from) / 1000 : null);
}

/** A context worker produces one token a request, which shows nothing of the answers. */
function generatingIn(logs: NamedLog[], loadTime: LoadTime): Generating {
  const within = (time: number | null, from: number, to: number): boolean => time !== null && time > from && time <= to;
  return (from, to) =>
    logs.some(
      (log) =>
        log.role !== "context" &&
        log.gauges.some(({ time, generating }) => generating && within(loadTime(log, time), from, to)),
    );
}

/** What the load's files prove, or null if they do not show a single request answered. */
function servedLoad({ counts }: JoinedLoad, { setSeconds, lastSuccess, cutOff }: LoadCourse): string | null {
  if (!counts?.ok) return null;
  if (!setSeconds || lastSuccess === null) return `The server answered ${plural(counts.ok, "request")}`;
  const left = cutOff ? `. ${plural(cutOff, "request was", "requests were")} still in flight when its time was up` : "";
  return `The server answered ${plural(counts.ok, "request")} over ${formatDuration(lastSuccess)} of a timed load${left}`;
}

/** Whether the server came up and served the whole load. The first sign against it is the reason. */
export function judgeLiveness({ load, course, logs, medianQueue, scored, hasOutcome }: LivenessInput): Liveness {
  const read = logs.filter(({ source, state }) => state === "read" && source !== "client");
  // A test's own outcome speaks for the output that it captured.
  const ofServer = read.filter(({ source }) => source === "server" || (source === "captured" && !hasOutcome));
  const loadTime = loadTimeOf(read, course);
  const logged = generatingIn(read, loadTime);
  const generating: Generating = (from, to) => (course.lastTokenSeconds ?? 0) > from || logged(from, to);
  const served = servedLoad(load, course);
  const measured = scored || Object.keys(load.metrics).length > 0;
  const aborted = load.aborted && describeAbort(load.counts ? recordedOf(load.counts) : 0, load.planned);
  const ownVerdict = load.incomplete ?? aborted;
  const signs = [
    ownVerdict ? ({ status: "unknown", reason: ownVerdict } satisfies Sign) : endedEarly(course),
    load.aborted ? null : silenceAtEnd(load, course, generating),
    longWaitAtEnd(course, generating),
    nothingReturned(course, generating),
    failuresAtEnd(load, course),
    timeoutsAtEnd(load, course),
    cancellationsAtEnd(course, generating),
    ...read.map((log) => stalledLog(log, load, course, loadTime)),
    stoppedGeneration(read),
    course.finished ? null : refusalsAtEnd(read),
    lostRequests(load, course),
    stalledQueue(medianQueue, load, course),
    noTokens(load),
    served || measured ? null : neverReady(hasOutcome ? ofServer.filter(({ start }) => start === "server") : ofServer),
  ].filter(isPresent);
  const worst: Sign | undefined = signs.find(({ status }) => status === "fail") ?? signs[0];
  if (worst) return { gate: { status: worst.status, reason: worst.reason }, stall: worst.stall };
  if (course.noneSucceeded) return { gate: { status: "unknown", reason: "No request succeeded" } };
  // With no count of failures and no log, answers alone would make a pass of a run that nothing checks.
  const checked = load.planned || load.counts?.errored !== null || load.counts.unsplit || ofServer.length > 0;
  if (served) return { gate: checked ? { status: "pass", reason: served } : null };
  const worked = ofServer.some(({ answered, lastWorkTime }) => answered > 0 || lastWorkTime !== null) || measured;
  const reason = worked ? "The server served, and its log shows no stall" : "The server became ready";
  return { gate: ofServer.some(({ cameUp }) => cameUp || measured) ? { status: "pass", reason } : null };
}
