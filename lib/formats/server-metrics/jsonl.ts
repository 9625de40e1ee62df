/** `server_metrics_export.jsonl`: a line for each scrape that changed, with the values as scraped and no types. */
import type { Evidence } from "@/lib/domain/ingest/evidence";
import { endpointName, type ServerExport } from "@/lib/domain/server-metrics/series";
import { DamagedFile, type Source } from "@/lib/formats/format";
import { asNumber, asText, entriesAt, hasKeys, parseLine } from "@/lib/formats/text/json";
import { forEachLine } from "@/lib/formats/text/source";
import { plural } from "@/lib/util/display";
import { isRecord } from "@/lib/util/text";
import { bucketsOf, labelsOf, Recordings, typeOf } from "./reading";

export const isServerJsonl = ({ head }: Source): boolean =>
  hasKeys(head.slice(0, 65_536), "endpoint_url", "timestamp_ns", "metrics") && !/^\s*\{\s*\n/.test(head);

type Fieldset = Record<string, unknown>;

export class ScrapeLines {
  readonly recordings = new Recordings("time");
  readonly scrapedAt = new Map<string, number>();
  /** From 0.12 a line names its phase, except for the scrapes before the first. */
  marked = false;
  private measuring = false;

  /** False for a line that is no scrape. */
  read(text: string): boolean {
    const line = parseLine(text);
    const time = isRecord(line) ? asNumber(line.timestamp_ns) : undefined;
    if (isRecord(line) && time !== undefined) this.add(line, time / 1e6);
    return time !== undefined;
  }

  private add(line: Fieldset, time: number): void {
    const phase = asText(line.phase_kind) ?? asText(line.benchmark_phase);
    const measured = phase !== undefined && phase !== "warmup";
    const endpoint = endpointName(asText(line.endpoint_url) ?? "");
    const before = this.scrapedAt.get(endpoint);
    if (time <= (before ?? 0)) return;
    if (measured && !this.measuring) this.recordings.forget();
    this.marked ||= phase !== undefined;
    this.measuring ||= measured;
    this.scrapedAt.set(endpoint, time);
    for (const [name, samples] of entriesAt(line, "metrics"))
      for (const sample of Array.isArray(samples) ? samples : [])
        if (isRecord(sample)) this.addSample(name, endpoint, sample, time, before, this.measuring && !measured);
  }

  private addSample(
    name: string,
    endpoint: string,
    sample: Fieldset,
    time: number,
    before: number | undefined,
    skipped: boolean,
  ): void {
    const recording = this.recordings.of(`${endpoint} ${name} ${JSON.stringify(sample.labels)}`, () => {
      const labels = labelsOf(sample.labels);
      return { name, endpoint, labels, type: typeOf("count" in sample ? "histogram" : undefined, { name, labels }) };
    });
    const buckets = recording.isKnown ? bucketsOf(sample.buckets) : [];
    if (buckets.length > 0) recording.bounds = buckets.map(([bound]) => bound);
    const given = recording.id.type === "histogram" ? [sample.sum, sample.count] : [sample.value];
    const values = [...given.map((value) => asNumber(value) ?? Number.NaN), ...buckets.map(([, count]) => count)];
    if (skipped) recording.skip(time, values);
    else recording.add(time, values, before);
  }

  /** A run that ended in its warm-up measured nothing. */
  toExport(): ServerExport | undefined {
    const { marked: trimmed, measuring } = this;
    return trimmed && !measuring ? undefined : { form: "jsonl", series: this.recordings.toSeries(), trimmed };
  }
}

export async function readServerJsonl(source: Source): Promise<Evidence> {
  const lines = new ScrapeLines();
  const bad = { count: 0, first: 0 };
  await forEachLine(source, (text, number) => {
    if (!lines.read(text) && bad.count++ === 0) bad.first = number;
  });
  if (lines.scrapedAt.size === 0) throw new DamagedFile("no line of it is a scrape");
  const left = `${plural(bad.count, "line is", "lines are")} no scrape, the first being line ${bad.first}. The rest were read.`;
  return {
    server: lines.toExport(),
    warnings: bad.count > 0 ? [left] : [],
  };
}
