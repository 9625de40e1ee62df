import { maxBy } from "es-toolkit";
import type { NamedLog } from "@/lib/analysis/failures/events";
import { isPresent } from "@/lib/util/collections";

export const QUARTER_HOUR = 15 * 60_000;
const SLACK = 2 * 60_000;

export interface LogClock {
  /** A log's time as epoch milliseconds. */
  toEpoch(log: NamedLog, time: number): number;
  note: string;
}

function zoneName(offset: number): string {
  const minutes = Math.abs(offset) / 60_000;
  return offset === 0
    ? "UTC"
    : `UTC${offset < 0 ? "−" : "+"}${Math.floor(minutes / 60)}${minutes % 60 ? `:${minutes % 60}` : ""}`;
}

/**
 * Logs carry no zone. This finds the one in which they cover the load: the client's own zone if that fits, then UTC,
 * and otherwise whichever puts the server's first work nearest the first request. Null if none fits.
 */
export function fitLogClock(
  logs: NamedLog[],
  load: { from: number; to: number },
  clientLocalStart: number | undefined,
): LogClock | null {
  const year = new Date(load.from).getUTCFullYear();
  const dated = (log: NamedLog, time: number): number => (log.yearless ? new Date(time).setUTCFullYear(year) : time);
  const times = (read: (log: NamedLog) => number | null | undefined): number[] =>
    logs.flatMap((log) => [read(log)].filter(isPresent).map((time) => dated(log, time)));
  const [first, last] = [Math.min(...times((log) => log.firstTime)), Math.max(...times((log) => log.lastTime))];
  if (!(first <= last)) return null;
  const covers = (offset: number): boolean => first - offset <= load.to + SLACK && last - offset >= load.from - SLACK;
  const clientOffset =
    clientLocalStart === undefined
      ? undefined
      : Math.round((clientLocalStart - load.from) / QUARTER_HOUR) * QUARTER_HOUR;
  const began =
    [times((log) => log.gauges[0]?.time), times((log) => log.readyTime), [first]]
      .map((each) => Math.min(...each))
      .find(Number.isFinite) ?? first;
  const zones = Array.from({ length: 53 }, (_, step) => (step - 24) * 2 * QUARTER_HOUR).concat(23 * QUARTER_HOUR);
  const nearest = maxBy(zones.filter(covers), (offset) => -Math.abs(began - offset - load.from));
  // The server was up before the first request, so a zone that has it start in mid-load is wrong.
  const likely = [clientOffset, 0]
    .filter(isPresent)
    .find((offset) => covers(offset) && (offset === nearest || first - offset <= load.from + SLACK));
  const offset = likely ?? nearest;
  if (offset === undefined) return null;
  return {
    toEpoch: (log, time) => dated(log, time) - offset,
    note: `Logs carry no time zone. They are placed as ${zoneName(offset)}, which fits the load's own times.`,
  };
}
