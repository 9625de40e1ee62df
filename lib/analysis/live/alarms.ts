/**
 * When a test that still runs can no longer pass. The gates say what is wrong. Since a wrong alarm may end a healthy
 * test, this adds only the patience for what the test could still recover from.
 */
import type { NamedLog } from "@/lib/analysis/failures/events";
import { DEFAULT_LIMITS, isAbove } from "@/lib/analysis/gates/gate";
import { describeFatal } from "@/lib/analysis/gates/logs";
import type { LogEvent } from "@/lib/domain/ingest/evidence";
import type { Finding, JudgedRun } from "@/lib/domain/runs/run";
import { formatCount, formatPercent, plural } from "@/lib/util/display";
import type { Done } from "./progress";
import type { RunningLoad } from "./running-load";

/** An engine that outlived an exception has shown it by then. */
const SURVIVAL_SECONDS = 15;
const LAST_LINES = 50;
/** The rest of a timed load may go this much faster than it has so far. */
const SPEED_UP = 2;

/** Tells for how long each thing has been true without a break. */
export class Durations {
  private since = new Map<string, number>();

  of(present: string[], clock: number): (key: string) => number {
    this.since = new Map(present.map((key) => [key, this.since.get(key) ?? clock]));
    const { since } = this;
    return (key) => clock - (since.get(key) ?? clock);
  }
}

const placeOf = (log: NamedLog, { signature, count }: LogEvent): string => `${log.file} ${signature} ${count}`;
const lengthOf = ({ file, lines }: NamedLog): string => `${file} has ${lines}`;

/** What `fatalAlarm` needs the durations of. */
export const watchedIn = (logs: NamedLog[]): string[] =>
  logs.flatMap((log) => [lengthOf(log), ...log.events.filter(({ fatal }) => fatal).map((each) => placeOf(log, each))]);

interface Patience {
  lasted(key: string): number;
  stallSeconds: number;
}

function isFinal(log: NamedLog, event: LogEvent, { lasted, stallSeconds }: Patience): boolean {
  // A kill may be the test's own teardown, which only the load's last files can show.
  if (!event.survivable && event.sign !== "kill") return true;
  if (log.cameUp || !event.survivable) return lasted(placeOf(log, event)) >= Math.min(stallSeconds, SURVIVAL_SECONDS);
  // A server that is still starting serves nothing for minutes, and goes on printing.
  return event.line > log.lines - LAST_LINES && lasted(lengthOf(log)) >= stallSeconds;
}

/** `findings` are of the same logs. */
export function fatalAlarm(findings: Finding[], logs: NamedLog[], patience: Patience): string | null {
  const fatal = findings.filter(({ severity }) => severity === "fatal");
  const signatures = new Set(fatal.map(({ signature }) => signature));
  const isLost = logs.some((log) =>
    log.events.some((event) => event.fatal && signatures.has(event.signature) && isFinal(log, event, patience)),
  );
  return isLost && fatal[0] ? describeFatal(fatal[0]) : null;
}

/** The most that can still succeed. Null where the load has no plan. */
function successesToCome(load: RunningLoad, done: Done, stallSeconds: number): number | null {
  const { plannedRequests, plannedSeconds, seconds } = done;
  if (plannedRequests !== null) return Math.max(0, plannedRequests - load.recorded);
  // The first answers take longer to come than the first errors.
  if (plannedSeconds === null || seconds === null || (load.counts.ok === 0 && seconds < stallSeconds)) return null;
  return Math.ceil(Math.max(0, plannedSeconds - seconds) * Math.max(load.successRate * SPEED_UP, 0.1));
}

export function errorsAlarm(
  load: RunningLoad,
  done: Done,
  { maxErrorRate, finished }: Pick<JudgedRun, "maxErrorRate"> & { finished: boolean },
  stallSeconds: number,
): string | null {
  const { ok, errored } = load.counts;
  const [limit, more] = [
    maxErrorRate ?? DEFAULT_LIMITS.maxErrorRate,
    finished ? 0 : successesToCome(load, done, stallSeconds),
  ];
  if (more === null || !isAbove(errored / (ok + errored + more), limit)) return null;
  const failed = `${formatCount(errored)} of ${plural(ok + errored, "request")} failed`;
  const rest =
    done.plannedRequests === null
      ? "the rest of the load goes twice as fast"
      : `the other ${formatCount(more)} succeed`;
  return `${failed}. That is above the limit of ${formatPercent(limit)}${more > 0 ? `, even if ${rest}` : ""}`;
}
