/** Picks, from a run's files, the series that are of its load. The formats of one export are never added together. */
import { sortBy, uniq, uniqBy } from "es-toolkit";
import { QUARTER_HOUR } from "@/lib/analysis/runs/timeline/log-clock";
import { EXPORT_FORMS, pointsOf, type Series, type ServerExport } from "@/lib/domain/server-metrics/series";
import type { MetricSource } from "@/lib/domain/server-metrics/server-metrics";
import { knownTypeOf } from "@/lib/domain/server-metrics/vocabulary";
import { baseName, depthOf, folderOf, isWithin } from "@/lib/util/paths";
import { despiteRestarts, resetNotes, resetsIn } from "./restarts";
import { joinSingleScrapes, named } from "./scrapes";
import { ALL_TIME, overlaps, type Span, spanOfSeries, windowed } from "./window";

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

function overLoad(file: ExportFile, load: LoadSpan | null): { series: Series[]; notes: string[] } | null {
  const { form, series, shared, trimmed } = file;
  if (form === "json" || form === "csv") return shared ? null : despiteRestarts(series);
  const window = trimmed && !shared ? ALL_TIME : placed(load, series, shared);
  if (!window && shared) return null;
  // As in AIPerf's own totals, its last scrapes are kept: they have what the last requests added.
  const cut = window && (form === "jsonl" && !shared ? { ...window, to: ALL_TIME.to } : window);
  const whole = `Nothing tells when in ${baseName(file.path)} the load ran, so all of it is counted, with any warm-up.`;
  return { series: windowed(series, cut ?? ALL_TIME), notes: [...(cut ? [] : [whole]), ...resetNotes(series)] };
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
    return { kind: "export", files: [file.path], ...read, ...coursesOf(finest, load) };
  }
  return null;
}

const withoutMoments = (series: Series[]): Series[] =>
  series.map((each) => (each.levels && pointsOf(each).length < LEAST_SCRAPES ? { ...each, totals: {} } : each));

export function chooseScrapes(files: ExportFile[], load: LoadSpan | null): Chosen | null {
  const repeated = files.flatMap((file) => {
    const own = { ...file, series: named(file) };
    const read = file.form === "scrapes" ? overLoad(own, load) : null;
    return read ? [{ ...read, ...coursesOf([own], load), path: file.path }] : [];
  });
  // Scrapes before and after would count the same requests again.
  const isCovered = repeated.some(({ series }) => series.some(knownTypeOf));
  const singles = joinSingleScrapes(files.filter(({ form, shared }) => form === "scrape" && !shared && !isCovered));
  const paths = [...repeated.map(({ path }) => path), ...singles.paths];
  if (paths.length === 0) return null;
  const series = [...repeated.flatMap((each) => each.series), ...windowed(singles.series, ALL_TIME)];
  const lone =
    "One scrape counts from the server's start, with any warm-up and earlier load. Save another before the load to leave them out.";
  return {
    kind: "scrape",
    files: paths,
    series: withoutMoments(uniqBy(series, ({ endpoint, name, labels }) => JSON.stringify([endpoint, name, labels]))),
    courses: repeated.flatMap(({ courses }) => courses).filter((each) => pointsOf(each).length >= LEAST_SCRAPES - 1),
    span: repeated.find(({ span }) => span)?.span ?? null,
    notes: uniq([
      ...repeated.flatMap(({ notes }) => notes),
      ...(singles.sinceStart ? [lone] : []),
      ...resetNotes(singles.series),
    ]),
  };
}
