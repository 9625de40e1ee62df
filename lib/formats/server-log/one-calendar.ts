import { type LogReport, type LogStall, YEARLESS } from "@/lib/domain/ingest/evidence";

/** vLLM's lines have no year, and those of the libraries that write between them do. Then none may keep its year. */
export function onOneCalendar(log: Omit<LogReport, "yearless">): LogReport {
  const { firstTime, lastTime, readyTime, shutdownTime, lastWorkTime, stall, pause, events, gauges } = log;
  const yearless = [
    firstTime,
    lastTime,
    readyTime,
    shutdownTime,
    ...[...events, ...gauges].map(({ time }) => time),
  ].some((time) => time !== null && new Date(time).getUTCFullYear() === YEARLESS);
  if (!yearless) return { ...log, yearless };
  const moved = <T extends number | null>(time: T): T =>
    time === null ? time : (new Date(time).setUTCFullYear(YEARLESS) as T);
  const movedStall = (each: LogStall | null): LogStall | null =>
    each && { ...each, time: moved(each.time), lastTime: moved(each.lastTime) };
  return {
    ...log,
    yearless,
    firstTime: moved(firstTime),
    lastTime: moved(lastTime),
    readyTime: moved(readyTime),
    shutdownTime: moved(shutdownTime),
    lastWorkTime: moved(lastWorkTime),
    stall: movedStall(stall),
    pause: movedStall(pause),
    events: events.map((event) => ({ ...event, time: moved(event.time) })),
    gauges: gauges.map((sample) => ({ ...sample, time: moved(sample.time) })).sort((a, b) => a.time - b.time),
  };
}
