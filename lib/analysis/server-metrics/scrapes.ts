/** Saved scrapes as one set of series. Files with one scrape each may be of one server at several times. */
import { sumBy } from "es-toolkit";
import { Recording } from "@/lib/domain/server-metrics/recording";
import { isCumulative, type Series } from "@/lib/domain/server-metrics/series";
import { knownTypeOf } from "@/lib/domain/server-metrics/vocabulary";
import { groupBy } from "@/lib/util/collections";
import { baseName } from "@/lib/util/paths";
import { compareNaturally } from "@/lib/util/text";

export interface ScrapeFile {
  path: string;
  series: Series[];
}

const word = (words: string): RegExp => new RegExp(`(?<![a-z])(?:${words})(?![a-z])`, "i");
const BEFORE = word("before|pre|start|begin|initial|first|baseline");
const AFTER = word("after|post|end|final|last");
const TIME_STAMP = /\d{4}-?\d\d-?\d\d[T_-]?\d\d[:-]?\d\d[:-]?\d\d|\d{10,}/;

const stemOf = (path: string): string => baseName(path).replace(/\.(?:prom|txt|log|out|metrics)$/, "");

/** Only the last part of a path may say when, or its folder if the name does not. */
function momentOf(path: string): { server: string; order: number } | null {
  const parts = path.split("/");
  for (const at of [parts.length - 1, parts.length - 2]) {
    const part = parts[at] ?? "";
    const order = [BEFORE, TIME_STAMP, AFTER].findIndex((pattern) => pattern.test(part));
    const pattern = [BEFORE, TIME_STAMP, AFTER][order];
    if (pattern) return { server: parts.with(at, part.replace(pattern, "")).join("/"), order };
  }
  return null;
}

/** Numbered files may be workers or times. A process's start tells which. */
function serverOf({ path, series }: ScrapeFile): string {
  const started = series.find(({ name }) => name === "process_start_time_seconds")?.latest?.[0];
  return momentOf(path)?.server ?? (started ? `${path.replace(/\d+(?=\D*$)/, "")} ${started}` : path);
}

function replayed(files: ScrapeFile[]): Series[] {
  const recordings = new Map<string, Recording>();
  files.forEach(({ series }, at) => {
    for (const { name, type, endpoint, labels, help, latest, bounds = [] } of series) {
      const key = `${endpoint} ${name} ${JSON.stringify(labels)}`;
      const recording = recordings.get(key) ?? new Recording({ name, type, endpoint, labels, help }, "sample");
      recordings.set(key, recording);
      recording.bounds = bounds;
      // One scrape alone counts from the server's start.
      if (latest) recording.add(at + 1, latest, at > 0 || files.length === 1 ? at : undefined);
    }
  });
  return [...recordings.values()].map((recording) => recording.toSeries());
}

/** A scrape from before the load, or of a server that has served nothing, says nothing of the load. */
function showsNoLoad({ path, series }: ScrapeFile): boolean {
  const counters = series.filter((each) => isCumulative(each.type) && knownTypeOf(each));
  return (
    momentOf(path)?.order === 0 || (counters.length > 0 && sumBy(counters, ({ latest }) => latest?.[0] ?? 0) === 0)
  );
}

/** A file that names no address is a worker's, and gives it its name. */
export function named({ path, series }: ScrapeFile): Series[] {
  const name = stemOf(path).replace(/^[-_.]+|[-_.]+$|(?<=[-_.])[-_.]+/g, "");
  const folder = path.split("/").at(-2);
  const endpoint = folder && /^(?:server.)?metrics$|^$/.test(name) ? folder : name;
  return series.map((each) => (each.endpoint ? each : { ...each, endpoint }));
}

export function joinSingleScrapes(files: ScrapeFile[]): { series: Series[]; paths: string[]; sinceStart: boolean } {
  const order = ({ path }: ScrapeFile): number => momentOf(path)?.order ?? 1;
  const servers = [...groupBy(files, serverOf).values()]
    .map((own) => own.toSorted((a, b) => order(a) - order(b) || compareNaturally(a.path, b.path)))
    .filter((own) => own.length > 1 || !own.every(showsNoLoad));
  return {
    series: servers.flatMap((own) => {
      const path = own[0]?.path ?? "";
      return named({ path: momentOf(path)?.server ?? path, series: replayed(own) });
    }),
    paths: servers.flat().map(({ path }) => path),
    sinceStart: servers.some((own) => own.length === 1 && own[0]?.series.some(knownTypeOf)),
  };
}
