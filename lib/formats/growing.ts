/** The readers of files that grow while a test runs, fed a piece at a time. None keeps more as its file gets longer. */
import type { Evidence } from "@/lib/domain/ingest/evidence";
import { knownTypeOf } from "@/lib/domain/server-metrics/vocabulary";
import { aiperfPhaseLog } from "./aiperf/phase-log";
import { aiperfRecords, RecordReader } from "./aiperf/records";
import type { Source } from "./format";
import { mayBeLog, type Reading } from "./read-file";
import { DOCUMENT_FORMATS } from "./registry";
import { isLogName } from "./server-log/identity";
import { serverLaunch } from "./server-log/launch";
import { serverLog } from "./server-log/server-log";
import type { TeamPatterns } from "./server-log/team-patterns";
import { isServerJsonl, ScrapeLines } from "./server-metrics/jsonl";
import { isScrape, ScrapeReader } from "./server-metrics/scrape";
import { chunkScanner } from "./text/scan";
import { lineSplitter } from "./text/source";
import { harnessOutput } from "./trtllm/harness-output";

export interface GrowingFile {
  isLog?: true;
  holdsRequests?: true;
  add(text: string): void;
  /** Its `loads` have only the requests since the last call. All else is of the whole file so far. */
  soFar(): Reading;
}

function growingRecords(): GrowingFile {
  const reader = new RecordReader();
  const { add } = lineSplitter((text, line) => reader.read(text, line));
  return {
    holdsRequests: true,
    add,
    soFar: () => ({ format: aiperfRecords.name, evidence: { loads: reader.takeLoads() } }),
  };
}

function growingMetrics(format: string, reader: ScrapeReader | ScrapeLines): GrowingFile {
  const soFar = (): Reading => {
    const all = reader.toExport();
    // Only what a timeline draws.
    const series = all?.series.filter((each) => knownTypeOf(each) && each.type !== "histogram") ?? [];
    return { format, evidence: { server: all && { ...all, series } } };
  };
  return { add: lineSplitter((text) => reader.read(text)).add, soFar };
}

function growingLog(path: string, team: TeamPatterns): GrowingFile {
  const scanners = [aiperfPhaseLog(), harnessOutput(), serverLaunch(), serverLog(path, team, false)];
  const { add, lines } = chunkScanner(scanners, 1);
  const soFar = (): Reading => {
    const found = scanners.map((scanner) => (scanner.soFar ? scanner.soFar(lines()) : scanner.finish(lines())));
    const { format, ...evidence }: Evidence & { format?: string } = Object.assign({}, ...found);
    return { format: format ?? null, evidence };
  };
  return { isLog: true, add, soFar };
}

/** Goes by the file's first lines. Null for a file that tells nothing before it is whole. */
export function growingFile(start: Source, team: TeamPatterns): GrowingFile | null {
  const format = DOCUMENT_FORMATS.find((each) => each.detect(start));
  if (format === aiperfRecords) return growingRecords();
  if (format && isServerJsonl(start)) return growingMetrics(format.name, new ScrapeLines());
  if (isLogName(start.path)) return growingLog(start.path, team);
  if (format && isScrape(start)) return growingMetrics(format.name, new ScrapeReader());
  return !format && mayBeLog(start) ? growingLog(start.path, team) : null;
}
