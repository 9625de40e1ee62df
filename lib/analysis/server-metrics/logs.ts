/** The logs' reports, for a run whose export lacks them. */
import { sortBy, uniqBy } from "es-toolkit";
import type { NamedLog } from "@/lib/analysis/failures/events";
import { fitLogClock } from "@/lib/analysis/runs/timeline/log-clock";
import type { Series } from "@/lib/domain/server-metrics/series";
import { baseName } from "@/lib/util/paths";
import type { Chosen, LoadSpan } from "./sources";
import { ALL_TIME, windowed } from "./window";

const ROLES = { context: "prefill", generation: "decode", proxy: undefined };

/** A log's series under its worker's name, on the clock that `toEpoch` gives. */
export function seriesOfLogs(logs: NamedLog[], toEpoch: (log: NamedLog, time: number) => number): Series[] {
  const nameOf = (log: NamedLog): string => log.worker ?? baseName(log.file);
  // A test's captured output repeats the server's own log.
  const ofServer = logs.filter(({ source, series }) => source === "server" && series.length > 0);
  const telling =
    ofServer.length > 0
      ? ofServer
      : logs.filter(({ source, series }) => source !== "client" && series.length > 0).slice(0, 1);
  // A log that was stored twice, or once more while it was still being written, opens with the same report.
  const distinct = uniqBy(
    sortBy(telling, [({ lines }) => -lines]),
    (log) => `${nameOf(log)} ${log.firstTime} ${log.series[0]?.levels?.[0]}`,
  );
  return distinct.flatMap((log) => {
    const isAmbiguous = !log.worker && distinct.some((other) => other !== log && nameOf(other) === nameOf(log));
    const role = log.role && ROLES[log.role];
    const moved = (time: number): number => toEpoch(log, time);
    return log.series.map(
      (each): Series => ({
        ...each,
        endpoint: isAmbiguous ? log.file : nameOf(log),
        labels: { ...each.labels, ...(role && { role }) },
        levels: each.levels?.map(([from, to, ...rest]) => [moved(from), moved(to), ...rest]),
        increases: each.increases?.map(([from, to, ...rest]) => [moved(from), moved(to), ...rest]),
      }),
    );
  });
}

/** A log also covers start-up and warm-up. One that covers other loads counts only where this load's times are known. */
export function chooseLogs(logs: NamedLog[], load: LoadSpan | null, isOwn: (log: NamedLog) => boolean): Chosen | null {
  const clock = load && fitLogClock(logs, load, load.localStart);
  const during = clock ? windowed(seriesOfLogs(logs, clock.toEpoch), load) : [];
  const used = during.length > 0 ? logs : logs.filter(isOwn);
  const series =
    during.length > 0
      ? during
      : windowed(
          seriesOfLogs(used, (_log, time) => time),
          ALL_TIME,
        );
  const files = used.filter((log) => log.series.length > 0).map(({ file }) => file);
  const notes =
    during.length > 0 ? [] : ["Nothing tells when in the logs the load ran, so all of their reports are counted."];
  return series.length > 0 ? { kind: "logs", files, series, courses: [], span: null, notes } : null;
}
