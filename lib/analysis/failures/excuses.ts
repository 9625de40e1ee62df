/** Lines that read like a server's death, and that the rest of the run shows to be none. */
import { isPresent } from "@/lib/util/collections";
import type { NamedLog, Placed } from "./events";

/** What the loads that a log covers tell about it. */
export interface LoadsSeen {
  /** Requests that failed, in all of them. Null where none was counted. */
  failed: number | null;
  servedToEnd: boolean;
  /** Whether an evaluation got its scores, which does not tell when it ran. */
  scored: boolean;
  /** Seconds from the last success to a log's time. Null where the two clocks cannot be lined up. */
  sinceEnd(log: NamedLog, time: number | null): number | null;
}

export const NO_LOADS: LoadsSeen = { failed: null, servedToEnd: false, scored: false, sinceEnd: () => null };

/** Logs are stamped to the second, and vLLM reports on its work every ten. */
const CLOCK_SLACK_SECONDS = 2;
const REPORT_SLACK_SECONDS = 15;
/** A timed load's last requests run on through its grace period. */
const WIND_DOWN_SECONDS = 60;
const STRAY_FAILURES = 2;
const TERMINATED = /code\W{1,2}(?:-15|143)\b/;

const asNoise = (event: Placed): Placed => ({ ...event, class: "noise", fatal: false });

/**
 * The proxy loses its workers when they are shut down in order, and that is no failure. A shutdown's time may be
 * borrowed from hours before, so it excuses nothing in a worker, and nothing unless every worker was shut down.
 */
function withoutLostWorkers(events: Placed[], logs: NamedLog[]): Placed[] {
  const shutdowns = logs.filter(({ role }) => role && role !== "proxy").map((log) => log.shutdownTime);
  if (!shutdowns.every(isPresent)) return events;
  const began = Math.min(...shutdowns);
  return events.map((event) =>
    event.class === "symptom" && event.log.role === "proxy" && event.time !== null && event.time >= began
      ? asNoise(event)
      : event,
  );
}

/** A client logs each request that lost its connection. So far as the counts have them, they are the error rate's. */
function withoutFailedRequests(events: Placed[], logs: NamedLog[], { failed }: LoadsSeen): Placed[] {
  const witnessed = failed !== null || logs.some(({ source, cameUp }) => source === "server" && cameUp);
  const isCounted = ({ sign, log, count }: Placed): boolean =>
    sign === "connection" &&
    log.source !== "server" &&
    witnessed &&
    count <= Math.max(STRAY_FAILURES, 2 * (failed ?? 0));
  return events.map((event) =>
    event.fatal && isCounted(event) ? { ...event, class: "request", fatal: false } : event,
  );
}

/**
 * A harness may kill the server without warning. That fails nothing if the load was over, and all that is fatal is the
 * kill or its symptoms. An exception, an assertion or another signal at that moment is the server's own.
 */
function withoutTeardown(events: Placed[], logs: NamedLog[], loads: LoadsSeen): Placed[] {
  const { servedToEnd, scored, failed, sinceEnd } = loads;
  const fatal = events.filter((event) => event.fatal);
  const isAfterLoad = ({ log, time, timeBorrowed, survived }: Placed): boolean => {
    if (survived) return false;
    const stamped = timeBorrowed ? null : sinceEnd(log, time);
    if (stamped !== null) return stamped >= -CLOCK_SLACK_SECONDS;
    const lastWork = sinceEnd(log, log.lastWorkTime);
    if (lastWork !== null) return lastWork >= -REPORT_SLACK_SECONDS;
    // The only server answered the load's last request. One of several may have died long before.
    return logs.filter(({ source }) => source === "server").length <= 1;
  };
  // Someone meant to send a SIGTERM. A SIGKILL in work of unknown length may be the kernel's, for want of memory.
  const workExplained = scored && fatal.some(({ message }) => TERMINATED.test(message));
  const hadOtherWork = logs.some(
    (log) => log.refused > 0 || (!workExplained && (sinceEnd(log, log.lastWorkTime) ?? 0) > WIND_DOWN_SECONDS),
  );
  const tornDown =
    (servedToEnd || (workExplained && failed === null)) &&
    !hadOtherWork &&
    events.some(({ sign, fatal }) => sign === "kill" || (fatal && sign === "connection")) &&
    fatal.every((event) => (event.sign === "kill" || event.class === "symptom") && isAfterLoad(event)) &&
    !fatal.some(
      ({ sign, message }) => sign !== "kill" && /(?:exit|exited with) code:? -?(?!(?:9|15|137|143)\b)\d/.test(message),
    );
  return tornDown ? events.map((event) => (event.fatal ? asNoise(event) : event)) : events;
}

export function withExcuses(events: Placed[], logs: NamedLog[], loads: LoadsSeen): Placed[] {
  return withoutTeardown(withoutFailedRequests(withoutLostWorkers(events, logs), logs, loads), logs, loads);
}
