import { sumBy, uniq } from "es-toolkit";
import { YEARLESS } from "@/lib/domain/ingest/evidence";
import type { Finding } from "@/lib/domain/runs/run";
import { groupBy } from "@/lib/util/collections";
import type { NamedLog, Placed } from "./events";
import { type LoadsSeen, NO_LOADS, withExcuses } from "./excuses";

const MOST_FINDINGS = 40;
const TRACEBACKS_KEPT = 6;
/** A hang is reported about 300 s after its fault. */
const UNEXPLAINED_ERROR_REACH_MS = 15 * 60_000;

/** How long after `b` came `a`, or null where either has no time. */
function gapMs(a: Placed, b: Placed): number | null {
  if (a.time === null || b.time === null) return null;
  const dated = (time: number): number =>
    a.log.yearless === b.log.yearless ? time : new Date(time).setUTCFullYear(YEARLESS);
  return dated(a.time) - dated(b.time);
}

function earlier(a: Placed, b: Placed): number {
  if (a.log === b.log) return a.line - b.line;
  // A borrowed time is only a lower bound, which in a quiet log can be hours early. An exception with a true time
  // elsewhere is then likelier to have come first than a bare signal.
  const doubtful = (event: Placed): number => Number(event.timeBorrowed && event.class === "crash");
  const downstream = (event: Placed): number => Number(event.log.role === "proxy" || event.log.source !== "server");
  return doubtful(a) - doubtful(b) || gapMs(a, b) || downstream(a) - downstream(b);
}

/** The first in each log competes, so order within a log is never overruled by clocks. */
function firstOf(events: Placed[]): Placed | undefined {
  return [...groupBy(events, (event) => event.log).values()]
    .flatMap((own) => own.sort(earlier).slice(0, 1))
    .sort(earlier)[0];
}

function findCause(events: Placed[]): Placed | undefined {
  const fatal = events.filter((event) => event.fatal);
  const firstSign = firstOf(fatal);
  const candidates = fatal.filter((event) => event.class === "initiating" || event.class === "crash");
  const cause = firstOf(candidates.filter((event) => !isAfterOwnSymptom(event, fatal)));
  if (!firstSign || cause) return cause;
  const initiating = firstOf(candidates);
  // An error of no known kind is the cause if the server did no more work after it, and the symptoms came next.
  const shortlyBefore = (event: Placed): boolean =>
    earlier(event, firstSign) <= 0 &&
    (gapMs(firstSign, event) ?? (event.log === firstSign.log ? 0 : Number.POSITIVE_INFINITY)) <=
      UNEXPLAINED_ERROR_REACH_MS;
  const unexplained = events.filter(
    (event) =>
      event.class === "error" &&
      !event.survived &&
      event.log.source !== "client" &&
      event.log.role !== "proxy" &&
      shortlyBefore(event),
  );
  const lastWords = [...groupBy(unexplained, (event) => event.log).values()].flatMap((own) =>
    own.filter((event) => event.line >= (own.at(-1)?.line ?? 0) - 50).slice(0, 1),
  );
  return (
    firstOf(lastWords) ??
    firstOf(fatal.filter((event) => event.class === "late")) ??
    (initiating?.traceback && initiating.time === firstSign.time ? initiating : undefined)
  );
}

/** What goes wrong in a process after it has reported its engine dead is fallout, however it is worded. */
function isAfterOwnSymptom(event: Placed, fatal: Placed[]): boolean {
  const before = fatal.filter((other) => other.log === event.log && other.line < event.line);
  const minuteLater = (other: Placed): boolean => !other.timeBorrowed && (gapMs(event, other) ?? 0) > 60_000;
  return before.some(
    (other) => other.class === "late" || (other.class === "symptom" && (event.class === "crash" || minuteLater(other))),
  );
}

export function printedTime(time: number, { yearless }: NamedLog): string {
  return new Date(time)
    .toISOString()
    .slice(yearless ? 5 : 0, 19)
    .replace("T", " ");
}

/** Across all the logs of a run: the initiating error first, then its symptoms, with repeats folded. */
export function diagnose(logs: NamedLog[], loads: LoadsSeen = NO_LOADS): Finding[] {
  const events = withExcuses(
    logs.flatMap((log) => log.events.map((event) => ({ ...event, log }))),
    logs,
    loads,
  );
  const cause = findCause(events);
  const anyFatal = events.some((event) => event.fatal);
  const folded = [...groupBy(events, (event) => event.signature).values()].flatMap((same) => {
    const isCause = cause !== undefined && same.includes(cause);
    const first = isCause ? cause : (firstOf(same.filter((event) => event.fatal)) ?? firstOf(same));
    if (!first) return [];
    const severity =
      isCause || first.fatal ? "fatal" : first.class === "degraded" || first.class === "noise" ? "warning" : "error";
    const finding: Finding = {
      severity,
      role: isCause || (!anyFatal && first.class !== "noise") ? "cause" : "symptom",
      signature: first.signature,
      message: first.message,
      file: first.log.file,
      line: first.line,
      count: sumBy(same, (event) => event.count),
      worker: first.log.worker,
      rank: first.rank,
      time: first.time === null ? null : printedTime(first.time, first.log),
      traceback: first.traceback,
      alsoIn: uniq(same.map((event) => event.log.file))
        .filter((file) => file !== first.log.file)
        .slice(0, 50),
    };
    return [{ finding, first, weight: isCause ? 0 : 1 + ["fatal", "error", "warning"].indexOf(severity) }];
  });
  return folded
    .sort((a, b) => a.weight - b.weight || earlier(a.first, b.first))
    .slice(0, MOST_FINDINGS)
    .map(({ finding }, index) => (index < TRACEBACKS_KEPT ? finding : { ...finding, traceback: null }));
}

/** From a log's first line to its ready line. A cluster is up when its slowest worker is. */
export function startupSeconds(logs: NamedLog[]): number | null {
  const spans = logs.flatMap(({ firstTime, readyTime }) =>
    firstTime !== null && readyTime !== null && readyTime > firstTime ? [(readyTime - firstTime) / 1000] : [],
  );
  return spans.length > 0 ? Math.max(...spans) : null;
}
