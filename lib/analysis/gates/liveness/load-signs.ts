/** What the load's own files show of a server that stopped answering. */

import { maxBy, sumBy } from "es-toolkit";
import type { JoinedLoad } from "@/lib/analysis/ingest/assembly/join-loads";
import { SEVERAL } from "@/lib/analysis/runs/timeline/observations";
import { formatDuration, plural } from "@/lib/util/display";
import type { LoadCourse } from "./load-course";
import type { Sign } from "./sign";

/** Whether the server's log shows it producing tokens between two times of the load. */
export type Generating = (from: number, to: number) => boolean;

/** A silence is a wedge at twice the usual longest, and never under 10 s. */
const WEDGE = { times: 2, leastSeconds: 10 };
/** A shorter one that is far out of the ordinary may be a pause or a wedge. */
const DOUBT = { times: 4, leastSeconds: 3 };
/** Even on a busy server, a request is lost at this many times the longest that any other took. */
const LOST = { times: 5, leastSeconds: 60 };
const LONG_WAIT = { ...LOST, times: WEDGE.times };
const SHORT_OF_SET_TIME = 0.9;
/** AIPerf's, where the summary does not say. */
const USUAL_GRACE_SECONDS = 30;
const LEAST_REFUSALS = 5;
const ERROR_STORM = { count: 10, seconds: 60 };

const exceeds = (seconds: number, usual: number | null, { times, leastSeconds }: typeof WEDGE): boolean =>
  seconds > Math.max(leastSeconds, times * (usual ?? 0));

/** Without the tool's log, a load that used up its grace period had at least one request open. */
function waitingAtEnd(
  load: JoinedLoad,
  { cutOff, setSeconds = 0, elapsedSeconds, graceSeconds }: LoadCourse,
): number | null {
  if (cutOff !== undefined) return cutOff;
  if (elapsedSeconds === undefined || elapsedSeconds < setSeconds + (graceSeconds ?? USUAL_GRACE_SECONDS) - 1) return 0;
  return load.unrecorded || null;
}

/** A timed load goes on sending until its time is up, so successes should go on too. */
export function silenceAtEnd(load: JoinedLoad, course: LoadCourse, generating: Generating): Sign | null {
  const { setSeconds, lastSuccess, usualSilence, longestLatency } = course;
  const end = course.elapsedSeconds ?? (course.capped ? undefined : setSeconds);
  if (end === undefined || lastSuccess === null || (setSeconds === undefined && !course.cutOff)) return null;
  const waiting = waitingAtEnd(load, course);
  const silence = end - lastSuccess;
  // Once sending stops, the last few requests finish further and further apart.
  const stillLoaded = (waiting ?? 0) >= Math.max(SEVERAL, (load.fields.concurrency ?? 0) / 2);
  const underLoad = stillLoaded ? silence : Math.min(end, setSeconds ?? end) - lastSuccess;
  const stopped = `at ${formatDuration(lastSuccess)}: nothing succeeded in the last ${formatDuration(silence)}`;
  const stall = { from: lastSuccess, to: end };
  if (waiting === 0) {
    const idle = exceeds(underLoad, usualSilence, WEDGE) && underLoad > end * (1 - SHORT_OF_SET_TIME);
    return idle
      ? { status: "unknown", reason: `The load went quiet ${stopped}, though it was set to go on`, stall }
      : null;
  }
  const open = waiting === null ? "requests were still waiting" : `${plural(waiting, "request")} never returned`;
  const wedged: Sign = { status: "fail", reason: `The server stopped answering ${stopped}, and ${open}`, stall };
  if (generating(lastSuccess + silence / 2, end)) return exceeds(silence, longestLatency, LOST) ? wedged : null;
  if (exceeds(underLoad, usualSilence, WEDGE) || exceeds(silence, longestLatency, LONG_WAIT)) return wedged;
  const muchOfTheLoad = underLoad > end / 3 && exceeds(underLoad, usualSilence, { ...DOUBT, times: 1 });
  return muchOfTheLoad || exceeds(underLoad, usualSilence, DOUBT)
    ? {
        status: "unknown",
        reason: `The server may have stopped answering ${stopped}, and ${open}`,
        stall,
      }
    : null;
}

/** Without records: the requests that were open when time ran out had waited far longer than any other took. */
export function longWaitAtEnd(course: LoadCourse, generating: Generating): Sign | null {
  const { answers, meanWaitSeconds, elapsedSeconds: end, setSeconds = 0, longestLatency, cutOff } = course;
  const wait = meanWaitSeconds ?? course.unansweredSeconds;
  if (answers.length > 0 || !wait || end === undefined || end < setSeconds || longestLatency === null) return null;
  if (!exceeds(wait, longestLatency, generating(end - wait / 2, end) ? LOST : WEDGE)) return null;
  const told = `${formatDuration(wait)} on average, and no request that succeeded took over ${formatDuration(longestLatency)}`;
  if (meanWaitSeconds && cutOff)
    return {
      status: "fail",
      reason: `The server stopped answering: ${plural(cutOff, "request")} never returned after waiting ${told}`,
      stall: { from: Math.max(0, end - wait), to: end },
    };
  // A busy client also adds to the time that no answer accounts for.
  return wait > end / 3
    ? { status: "unknown", reason: `The server may have stopped answering: each user went unanswered for ${told}` }
    : null;
}

/** A few failures are within the error rate, but not if they are all that came after the last success. */
export function failuresAtEnd(load: JoinedLoad, { answers, lastSuccess, longestLatency }: LoadCourse): Sign | null {
  const failures = answers.filter(({ failed, end }) => failed && end > (lastSuccess ?? Number.POSITIVE_INFINITY));
  const [first, last] = [failures[0], failures.at(-1)];
  if (!first || !last || lastSuccess === null) return null;
  const sentAfter = failures.filter(({ start }) => start >= lastSuccess).length;
  const waited = maxBy(failures, ({ start, end }) => end - Math.max(start, lastSuccess)) ?? last;
  // One request that times out is one error. It takes several, or one sent into the silence, to show a wedge.
  const hung =
    (failures.length >= SEVERAL || sentAfter > 0) &&
    exceeds(waited.end - Math.max(waited.start, lastSuccess), longestLatency, WEDGE);
  const refused = load.errors.some(({ type, count }) => /Connector|Refused/.test(type) && count >= LEAST_REFUSALS);
  const gone = refused && sentAfter >= LEAST_REFUSALS;
  const storm = sentAfter >= ERROR_STORM.count && last.end - first.end >= ERROR_STORM.seconds;
  if (!hung && !gone && !storm) return null;
  return {
    status: "fail",
    reason: `The server stopped answering at ${formatDuration(lastSuccess)}: all ${plural(failures.length, "request")} in the last ${formatDuration(last.end - lastSuccess)} failed`,
    stall: hung ? { from: lastSuccess, to: last.end } : undefined,
  };
}

/** Without records: the summary's duration ends at the last success, and the load itself went on until they timed out. */
export function timeoutsAtEnd(load: JoinedLoad, course: LoadCourse): Sign | null {
  const { answers, elapsedSeconds, lastSuccess, longestLatency } = course;
  const timedOut = sumBy(load.errors, ({ type, count }) => (/Timeout/.test(type) ? count : 0));
  if (answers.length > 0 || elapsedSeconds === undefined || lastSuccess === null) return null;
  if (timedOut < Math.min(SEVERAL, load.fields.concurrency ?? SEVERAL)) return null;
  if (!exceeds(elapsedSeconds - lastSuccess, longestLatency, LONG_WAIT)) return null;
  return {
    status: "fail",
    reason: `The server stopped answering at ${formatDuration(lastSuccess)}: nothing succeeded in the last ${formatDuration(elapsedSeconds - lastSuccess)}, and ${plural(timedOut, "request")} timed out`,
    stall: { from: lastSuccess, to: elapsedSeconds },
  };
}

/** Cancellations are no errors, but a server that works would have answered these before they were given up. */
export function cancellationsAtEnd(course: LoadCourse, generating: Generating): Sign | null {
  const { cancellations, lastSuccess, longestLatency } = course;
  if (lastSuccess === null) return null;
  const overdue = cancellations.filter(
    ({ start, end }) =>
      start >= lastSuccess && end - start > WEDGE.times * (longestLatency ?? Number.POSITIVE_INFINITY),
  );
  const end = overdue.at(-1)?.end ?? lastSuccess;
  if (overdue.length < SEVERAL || !exceeds(end - lastSuccess, longestLatency, LONG_WAIT)) return null;
  if (generating((lastSuccess + end) / 2, end)) return null;
  return {
    status: "fail",
    reason: `The server stopped answering at ${formatDuration(lastSuccess)}: nothing succeeded in the last ${formatDuration(end - lastSuccess)}, and ${plural(overdue.length, "request")} waited until they were cancelled`,
    stall: { from: lastSuccess, to: end },
  };
}

/** A request that was sent early and never returned, while others came and went. */
export function lostRequests(
  load: JoinedLoad,
  { from, elapsedSeconds, cutOff, longestLatency }: LoadCourse,
): Sign | null {
  const { unrecorded = 0, firstUnrecordedAt } = load;
  // Gaps in a load of a planned size, or in records that its summary contradicts, are for the accounting gate.
  if (load.planned !== null || load.disagreement) return null;
  // AIPerf leaves some requests out of its records on purpose, and then there are more gaps than were cut off.
  const inFlight = cutOff ?? load.fields.concurrency ?? 0;
  if (!firstUnrecordedAt || from === null || elapsedSeconds === undefined || unrecorded > inFlight) return null;
  const sentAt = (firstUnrecordedAt - from) / 1000;
  if (!exceeds(elapsedSeconds - sentAt, longestLatency, LOST)) return null;
  const told = `A request sent at ${formatDuration(sentAt)} ${cutOff ? "never returned" : "has no record"}, though the load went on for ${formatDuration(elapsedSeconds - sentAt)} and no other took over ${formatDuration(longestLatency)}`;
  return cutOff ? { status: "fail", reason: told } : { status: "unknown", reason: `${told}. Post AIPerf's log too` };
}

export function nothingReturned(course: LoadCourse, generating: Generating): Sign | null {
  const { cutOff, elapsedSeconds, noneSucceeded } = course;
  if (!noneSucceeded || !cutOff || elapsedSeconds === undefined) return null;
  const reason = `No request succeeded in ${formatDuration(elapsedSeconds)}, and ${plural(cutOff, "request")} never returned`;
  return { status: generating(elapsedSeconds / 2, elapsedSeconds) ? "unknown" : "fail", reason };
}

export function endedEarly({ setSeconds, elapsedSeconds, capped, brokenOff }: LoadCourse): Sign | null {
  if (brokenOff)
    return { status: "unknown", reason: "AIPerf's log stops before the load ended, and there is no summary" };
  if (!setSeconds || elapsedSeconds === undefined || capped || elapsedSeconds >= setSeconds * SHORT_OF_SET_TIME)
    return null;
  return {
    status: "unknown",
    reason: `The load ended after ${formatDuration(elapsedSeconds)} of the ${formatDuration(setSeconds)} that it was set to run`,
  };
}

export function noTokens({ counts, metrics, fields }: JoinedLoad): Sign | null {
  const tokens = metrics["output_tokens.mean"] ?? metrics.output_throughput;
  return counts?.ok && tokens === 0 && fields.osl !== 0
    ? { status: "fail", reason: `${plural(counts.ok, "request")} succeeded, and produced no tokens` }
    : null;
}
