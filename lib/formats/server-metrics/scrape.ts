/** A saved `/metrics`, in Prometheus's text format. A file may hold many scrapes, one after another. */
import type { Evidence } from "@/lib/domain/ingest/evidence";
import type { Recording } from "@/lib/domain/server-metrics/recording";
import { endpointName, type Labels, type ServerExport } from "@/lib/domain/server-metrics/series";
import type { Source } from "@/lib/formats/format";
import { isLogName } from "@/lib/formats/server-log/identity";
import { forEachLine } from "@/lib/formats/text/source";
import { plausibleTime, wallClock } from "@/lib/formats/text/time";
import { plural } from "@/lib/util/display";
import { checkBucketCount, checkSeriesCount, labelsOf, Recordings, typeOf, upperBound } from "./reading";

const SAMPLE = /^([a-zA-Z_:][\w:]*(?:\{.*\})?)[ \t]+([-+]?(?:[\d.]+(?:e[-+]?\d+)?|Inf|NaN))(?:[ \t]+(\d[\d.]*))?$/i;
const LABEL = /(\w+)="((?:[^"\\]|\\.)*)"/g;
const ABOUT = /^# (HELP|TYPE) (\S+) ?(.*)/;
const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?|\b\d{10}(?:\.\d+|\d{3}|\d{9})?\b/;
/** What a loop in a shell prints between scrapes, such as `=== 2026-05-13 21:00:00 ===`. */
const SEPARATOR = new RegExp(
  String.raw`^[-=#\s]*(?:[a-z_]+[ =:]+){0,3}(?:${TIME.source})?(?: \S+:\d\S*)?[-=#\s]*$`,
  "i",
);

export function isScrape({ head }: Source): boolean {
  const start = head.slice(0, 2048).split("\n", 16).join("\n");
  return /^# TYPE [\w:]+ (?:gauge|counter|histogram|summary|untyped)\s*$|^(?:(?:vllm|sglang|llamacpp):|trtllm_|dynamo_)\w+(?:\{\w+=| \d)/m.test(
    start,
  );
}

/** In seconds, milliseconds or nanoseconds. */
function timeOf(text: string | undefined): number | undefined {
  return wallClock(text) ?? [1000, 1, 1e-6].map((factor) => plausibleTime(Number(text) * factor)).find(Boolean);
}

/** A part of a text that is kept would keep the whole piece of the file that it was cut from. */
const copied = (text: string): string => Buffer.from(text).toString();

interface Scraped {
  recording: Recording;
  values: number[];
}

/** Where a line's value goes. Null for a line that is passed over. */
type Slot = { into: Scraped; at: number; scrape: number } | null;

export class ScrapeReader {
  private readonly recordings = new Recordings("sample");
  private readonly about = { HELP: new Map<string, string>(), TYPE: new Map<string, string>() };
  private readonly scraped = new Map<Recording, Scraped>();
  private readonly slots = new Map<string, Slot>();
  private readonly endpoints = new Map<string, { time: number; lines: number; scrapes: number }>();
  private readonly open = new Set<Scraped>();
  private endpoint = "";
  private time: number | undefined;
  private lines = 0;
  private number = 0;

  /** False for a line that is no part of a scrape. */
  read(line: string): boolean {
    const sample = line[0] === "#" ? null : SAMPLE.exec(line);
    if (sample) this.readSample(sample[1] ?? "", Number(sample[2]), sample[3]);
    else if (line[0] === "#" && ABOUT.test(line)) this.readAbout(line);
    else if (line[0] === "#" || (line.length < 200 && SEPARATOR.test(line))) this.readSeparator(line);
    else return false;
    return true;
  }

  private readAbout(line: string): void {
    const [, word, name = "", text = ""] = ABOUT.exec(line) ?? [];
    const told = this.about[word === "HELP" ? "HELP" : "TYPE"];
    if (!told.has(name)) checkSeriesCount(told.set(copied(name), copied(text.slice(0, 500))).size);
  }

  private readSeparator(line: string): void {
    const [time, url] = [
      timeOf(TIME.exec(line)?.[0]),
      /\bhttps?:\/\/\S+|\b[a-z][\w.-]*:\d{4,5}\b|\b[\d.]{7,15}:\d+/i.exec(line)?.[0],
    ];
    if (time === undefined && url === undefined && line !== "# EOF") return;
    this.endScrape();
    this.time = time ?? this.time;
    if (url) this.endpoint = copied(endpointName(url));
  }

  private readSample(series: string, value: number, stamp: string | undefined): void {
    const key = this.endpoint + series;
    let slot = this.slots.get(key);
    if (slot === undefined) {
      slot = this.slotFor(copied(series));
      checkSeriesCount(this.slots.set(copied(key), slot).size / 10);
    }
    if (slot?.scrape === this.number) this.endScrape();
    if (!slot) return;
    this.lines++;
    if (stamp) this.time ??= timeOf(stamp);
    slot.scrape = this.number;
    slot.into.values[slot.at] = value;
    this.open.add(slot.into);
  }

  private slotFor(series: string): Slot {
    const written = series.split("{", 1)[0] ?? "";
    const all: Labels = Object.fromEntries(
      [...series.matchAll(LABEL)].map(([, key, value = ""]) => [key, value.replace(/\\(["\\])/g, "$1")]),
    );
    const [, stem = "", part] = /^(.*)_(bucket|sum|count)$/.exec(written) ?? [];
    const { TYPE: types, HELP: helps } = this.about;
    const isPart = part !== undefined && !types.has(written);
    if (written.endsWith("_created") || types.get(written) === "summary") return null;
    const family = isPart ? stem : written;
    const { le, ...rest } = all;
    const labels = labelsOf(isPart ? rest : all);
    const given = isPart ? "histogram" : (types.get(family) ?? (family.endsWith("_total") ? "counter" : undefined));
    // As in AIPerf's files, so that a counter has one name everywhere.
    const name = given === "counter" ? family.replace(/_total$/, "") : family;
    const recording = this.recordings.of(`${this.endpoint} ${family} ${JSON.stringify(labels)}`, () => ({
      name,
      labels,
      endpoint: this.endpoint,
      type: typeOf(given, { name, labels }),
      help: helps.get(family) ?? helps.get(name),
    }));
    const into = this.scraped.get(recording) ?? { recording, values: isPart ? [Number.NaN, Number.NaN] : [] };
    this.scraped.set(recording, into);
    if (!isPart || part !== "bucket") return { into, at: Number(isPart && part === "count"), scrape: -1 };
    if (!recording.isKnown) return null;
    checkBucketCount(recording.bounds.push(upperBound(le)));
    return { into, at: recording.bounds.length + 1, scrape: -1 };
  }

  /** Call it after a whole scrape, unless another follows at once. */
  endScrape(): void {
    if (this.open.size === 0) return;
    const before = this.endpoints.get(this.endpoint);
    // With no time, scrapes are still in order.
    const time = this.time ?? (before?.time ?? 0) + 1000;
    for (const { recording, values } of this.open) recording.add(time, [...values], before?.time);
    this.endpoints.set(this.endpoint, { time, lines: this.lines, scrapes: (before?.scrapes ?? 0) + 1 });
    this.open.clear();
    [this.time, this.lines] = [undefined, 0];
    this.number++;
  }

  /** A last scrape that is shorter than the one before may be cut in a number, which would look like a counter's reset. */
  endFile(): void {
    const last = [...this.open].at(-1);
    if (last && this.lines < (this.endpoints.get(this.endpoint)?.lines ?? 0)) this.open.delete(last);
    this.endScrape();
  }

  /** The scrapes that have ended so far. */
  toExport(): ServerExport {
    const several = [...this.endpoints.values()].some(({ scrapes }) => scrapes > 1);
    return { form: several ? "scrapes" : "scrape", series: this.recordings.toSeries(), trimmed: false };
  }
}

/** Null for a log that quotes a scrape, since its other lines may tell of a crash. */
export async function readScrapes(source: Source): Promise<Evidence | null> {
  const reader = new ScrapeReader();
  const other = { count: 0, first: 0 };
  let lines = 0;
  await forEachLine(source, (text, number) => {
    lines++;
    if (!reader.read(text) && other.count++ === 0) other.first = number;
  });
  const isProm = /\.prom$/.test(source.path);
  if (!isProm && other.count > (isLogName(source.path) ? 0 : Math.max(12, lines / 100))) return null;
  reader.endFile();
  const left = `${plural(other.count, "line is", "lines are")} no metric, the first being line ${other.first}. The rest were read.`;
  return { server: reader.toExport(), warnings: other.count > 0 ? [left] : [] };
}
