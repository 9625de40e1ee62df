/** Picks, from a run's files, the series that are of its load. The formats of one export are never added together. */
import { sortBy, sumBy, uniq, uniqBy } from "es-toolkit";
import type { NamedLog } from "@/lib/analysis/failures/events";
import { fitLogClock, QUARTER_HOUR } from "@/lib/analysis/runs/timeline/log-clock";
import { EXPORT_FORMS, pointsOf, type Series, type ServerExport } from "@/lib/domain/server-metrics/series";
import type { MetricSource } from "@/lib/domain/server-metrics/server-metrics";
import { knownTypeOf } from "@/lib/domain/server-metrics/vocabulary";
import { baseName, depthOf, folderOf, isWithin } from "@/lib/util/paths";
import { joinSingleScrapes, named } from "./scrapes";
import { ALL_TIME, MOST_RESETS, overlaps, type Span, spanOfSeries, windowed } from "./window";

/** When a load ran. Without records that is known only on the client's own clock, which has no zone. */
export interface LoadSpan extends Span {
  zoneless: boolean;
  localStart: number | undefined;
}

export interface ExportFile extends ServerExport {
  path: string;
  /** Whether it covers other loads too. */
  shared: boolean;
}

export interface Chosen extends Omit<MetricSource, "families"> {
  /** With their totals over the load. */
  series: Series[];
  /** The same series over time, which another format of the export may have. */
  courses: Series[];
  /** The part of their course that is of the load. */
  span: Span | null;
  notes: string[];
}

/** A gauge that was seen only before and after a load says nothing of it. */
const LEAST_SCRAPES = 3;

/** A load's times on the clock of some series, or null where the two do not meet. */
export function placed(load: LoadSpan | null, series: Series[], shared: boolean): Span | null {
  const span = spanOfSeries(series);
  if (!load || !span) return null;
  // A file of one load ends when it does, which gives the client's zone.
  const offset = load.zoneless && !shared ? Math.round((span.to - load.to) / QUARTER_HOUR) * QUARTER_HOUR : 0;
  const window = { from: load.from + offset, to: load.to + offset };
  return Math.abs(offset) <= 14 * 4 * QUARTER_HOUR && overlaps(window, span) ? window : null;
}

const resetsIn = (series: Series[]): number[] =>
  series.flatMap((each) => (each.resets && knownTypeOf(each) ? each.resets : []));

function resetNotes(series: Series[]): string[] {
  const resets = resetsIn(series);
  if (resets.some((count) => count > MOST_RESETS))
    return [
      "Some counters went back again and again, as when one address has several servers behind it. They are left out.",
    ];
  return resets.length > 0
    ? ["A counter went back, as after a restart. What it counted before and after is added up."]
    : [];
}

/** AIPerf takes the last value less the first, which a restart spoils. Its timeslices lose only the slice of the restart. */
function withSlicedTotals(series: Series): Series {
  const { totals, increases = [] } = series;
  const [total, count] = [2, 3].map((at) => sumBy(increases, (point) => point[at] ?? 0));
  const isSpoilt = total !== undefined && total > (totals?.total ?? 0) * 1.001 + 1e-6 && increases.length > 0;
  return isSpoilt
    ? { ...series, resets: 1, totals: series.type === "histogram" ? { total, count } : { total } }
    : series;
}

function overLoad(file: ExportFile, load: LoadSpan | null): { series: Series[]; notes: string[] } | null {
  const { form, series, shared, trimmed } = file;
  if (form === "json" || form === "csv") return shared ? null : { series: series.map(withSlicedTotals), notes: [] };
  const window = trimmed && !shared ? ALL_TIME : placed(load, series, shared);
  if (!window && shared) return null;
  // As in AIPerf's own totals, its last scrapes are kept: they have what the last requests added.
  const cut = window && (form === "jsonl" && !shared ? { ...window, to: ALL_TIME.to } : window);
  const whole = `Nothing tells when in ${baseName(file.path)} the load ran, so all of it is counted, with any warm-up.`;
  return { series: windowed(series, cut ?? ALL_TIME), notes: cut ? [] : [whole] };
}

function coursesOf(files: ExportFile[], load: LoadSpan | null): Pick<Chosen, "courses" | "span"> {
  const timed = files.flatMap(({ series, shared, trimmed }) => {
    const span =
      placed(load, series, shared) ?? (shared || (load && !load.zoneless && !trimmed) ? null : spanOfSeries(series));
    return span ? [{ courses: windowed(series.filter(knownTypeOf), ALL_TIME), span }] : [];
  });
  return timed[0] ?? { courses: [], span: null };
}

export function chooseExport(
  files: ExportFile[],
  load: LoadSpan | null,
  run: { folder: string; phase?: string; pools: boolean },
): Chosen | null {
  const ofRun = files.filter(
    ({ form, phase }) => !form.startsWith("scrape") && (!phase || (!run.pools && phase === (run.phase ?? phase))),
  );
  const ranked = sortBy(ofRun, [
    ({ shared }) => Number(shared),
    ({ path }) => (isWithin(path, run.folder) ? depthOf(folderOf(path)) : 1000),
    // Only the scrapes themselves show a restart.
    ({ form, series }) => (form === "jsonl" && resetsIn(series).length > 0 ? -1 : EXPORT_FORMS.indexOf(form)),
  ]);
  for (const file of ranked) {
    const read = overLoad(file, load);
    if (!read?.series.length) continue;
    const finest = sortBy(ranked, [({ form }) => ["jsonl", "parquet", "json", "csv"].indexOf(form)]);
    const notes = [...read.notes, ...resetNotes(file.form === "json" ? read.series : file.series)];
    return { kind: "export", files: [file.path], series: read.series, ...coursesOf(finest, load), notes };
  }
  return null;
}

const withoutMoments = (series: Series[]): Series[] =>
  series.map((each) => (each.levels && pointsOf(each).length < LEAST_SCRAPES ? { ...each, totals: {} } : each));

export function chooseScrapes(files: ExportFile[], load: LoadSpan | null): Chosen | null {
  const repeated = files.flatMap((file) => {
    const own = { ...file, series: named(file) };
    const read = file.form === "scrapes" ? overLoad(own, load) : null;
    return read ? [{ ...read, ...coursesOf([own], load), path: file.path, all: own.series }] : [];
  });
  if (repeated.length > 0)
    return {
      kind: "scrape",
      files: repeated.map(({ path }) => path),
      series: withoutMoments(
        uniqBy(
          repeated.flatMap(({ series }) => series),
          ({ endpoint, name, labels }) => JSON.stringify([endpoint, name, labels]),
        ),
      ),
      courses: repeated.flatMap(({ courses }) => courses).filter((each) => pointsOf(each).length >= LEAST_SCRAPES - 1),
      span: repeated.find(({ span }) => span)?.span ?? null,
      notes: uniq(repeated.flatMap(({ notes, all }) => [...notes, ...resetNotes(all)])),
    };
  const { series, paths, sinceStart } = joinSingleScrapes(
    files.filter(({ form, shared }) => form === "scrape" && !shared),
  );
  if (paths.length === 0) return null;
  const lone =
    "One scrape counts from the server's start, with any warm-up and earlier load. Save another before the load to leave them out.";
  const notes = [...(sinceStart ? [lone] : []), ...resetNotes(series)];
  return {
    kind: "scrape",
    files: paths,
    series: withoutMoments(windowed(series, ALL_TIME)),
    courses: [],
    span: null,
    notes,
  };
}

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

/** A log also covers start-up, warm-up and other loads, so it counts only where the load's times are known. */
export function chooseLogs(logs: NamedLog[], load: LoadSpan | null): Chosen | null {
  const clock = load && fitLogClock(logs, load, load.localStart);
  const series = clock ? windowed(seriesOfLogs(logs, clock.toEpoch), load) : [];
  const files = logs.filter((log) => log.series.length > 0).map(({ file }) => file);
  return series.length > 0 ? { kind: "logs", files, series, courses: [], span: null, notes: [] } : null;
}
