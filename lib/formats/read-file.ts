import type { Evidence } from "@/lib/domain/ingest/evidence";
import { isPresent, known } from "@/lib/util/collections";
import { isArchiveName, withoutCompressionEnding } from "@/lib/util/packing";
import { baseName } from "@/lib/util/paths";
import { DamagedFile, type Source } from "./format";
import { withoutImpossibleLoads } from "./impossible-values";
import { DOCUMENT_FORMATS, SCANNERS } from "./registry";
import { isLogName } from "./server-log/identity";
import { isJsonRecord } from "./server-log/json-record";
import { isPlatformStatus } from "./server-log/platform";
import { serverLog, unreadLog } from "./server-log/server-log";
import type { TeamPatterns } from "./server-log/team-patterns";
import { decorationDamage, looksLikeJson, notJson, withoutDecoration } from "./text/json";
import { scanChunks } from "./text/scan";
import { isBinary, type OpenBytes, openSource } from "./text/source";
import { unreadKind } from "./unread-results";

export interface Reading {
  /** Null for an attachment. */
  format: string | null;
  evidence: Evidence;
}

/** Source code, settings and data can hold any words, alarming ones too. */
const NOT_OUTPUT =
  /\.(?:py|sh|bash|sbatch|slurm|patch|diff|c|cc|cpp|cu|h|js|ts|rs|go|ya?ml|toml|ini|cfg|html?|svg|xml|csv|ipynb|dockerfile)$|(?:^|\/)(?:Dockerfile|Makefile|Jenkinsfile)(?:\.\w+)?$/i;
/** People's notes quote old crashes. A table of results in them is still read. */
const PROSE =
  /\.(?:md|markdown|rst|adoc)$|^(?:readme|notes?|todo|changelog|changes|history|known.issues)\b(?!.*\.log$)/i;

/** The format that a file of this name should have. */
function usualFormatOf(name: string): string | null {
  return (
    DOCUMENT_FORMATS.find((format) => format.usualName?.test(name))?.name ??
    (/^run\.(?:json|ya?ml)$/i.test(name) ? "run-json" : null)
  );
}

/** A packed core dump is only an attachment, but a packed log or archive may hold what fails the run. */
function hidesEvidence(name: string): boolean {
  const inner = withoutCompressionEnding(name);
  return isArchiveName(name) || (inner !== name && (isLogName(inner) || usualFormatOf(inner) !== null));
}

async function scan(
  path: string,
  chunks: ReturnType<Source["chunks"]>,
  team: TeamPatterns,
  capturedAt?: number,
): Promise<Reading> {
  const log = serverLog(path, team, capturedAt !== undefined);
  const results = SCANNERS.map((create) => create(path));
  const lines = await scanChunks([...results, log], chunks, capturedAt ?? 1);
  const [logged, found] = [
    PROSE.test(baseName(path)) ? null : log.finish(lines),
    results.map((scanner) => scanner.finish(lines)).filter(isPresent),
  ];
  const evidence: Evidence = Object.assign({ log: logged?.log }, ...found, {
    loads: found.flatMap((each) => each.loads ?? []),
    scoreSets: found.flatMap((each) => each.scoreSets ?? []),
    launch: PROSE.test(baseName(path)) ? undefined : found.find(({ launch }) => launch)?.launch,
    warnings: found.flatMap((each) => each.warnings ?? []),
    damage: found.map((each) => each.damage).find(Boolean),
  });
  const primary = logged?.log?.source === "captured" ? logged : (found.find(({ format }) => format) ?? logged);
  return { format: primary?.format ?? null, evidence: withoutImpossibleLoads(evidence) };
}

/** Results with a code fence or a comment may be recognised by no reader, and would be kept as an attachment. */
async function readDecorated(source: Source, team: TeamPatterns): Promise<Reading | null> {
  const { path, head, bytes } = source;
  const mayBe =
    /^\s*(?:```|\/[/*]|#|\{)/.test(head) && !isLogName(path) && bytes < 16 << 20 && !PROSE.test(baseName(path));
  if (!mayBe || !notJson(head.slice(0, 1 << 14)) || !looksLikeJson(withoutDecoration(head.slice(0, 1 << 14))))
    return null;
  const text = await source.text();
  const damage = decorationDamage(text);
  const bare = Buffer.from(withoutDecoration(text));
  const read = damage ? await readFile(path, bare.length, () => [bare], team) : null;
  const { loads, scoreSets, history, manifest } = read?.evidence ?? {};
  const holdsResults = loads?.length || scoreSets?.length || history || manifest?.load || manifest?.scores.length;
  return read && holdsResults ? { format: read.format, evidence: { damage } } : null;
}

async function readSource(source: Source, team: TeamPatterns): Promise<Reading> {
  const blank = source.bytes < 1 << 16 && source.head.trim() === "";
  const readable = !blank && !isBinary(source);
  const context = {
    scan: async (text: string, firstLine: number) => (await scan(source.path, [text], team, firstLine)).evidence,
  };
  for (const format of readable ? DOCUMENT_FORMATS : DOCUMENT_FORMATS.filter(({ binary }) => binary)) {
    try {
      const evidence = format.detect(source) ? await format.read(source, context) : null;
      if (evidence) return { format: format.name, evidence: withoutImpossibleLoads(evidence) };
    } catch (error) {
      if (!(error instanceof DamagedFile)) throw error;
      return { format: format.name, evidence: { damage: error.message } };
    }
  }
  const decorated = readable && (await readDecorated(source, team));
  if (decorated) return decorated;
  const name = baseName(source.path);
  const expected = usualFormatOf(name);
  if (expected)
    return {
      format: expected,
      evidence: {
        damage: blank
          ? "it is empty"
          : "its content is not what a file of this name holds, so it may be cut short or overwritten",
      },
    };
  if (!readable && hidesEvidence(name))
    return {
      format: "archive",
      evidence: { damage: "it was not unpacked: post it again as tar or zip, plain or in gzip, zstd or xz" },
    };
  const reading = readable ? await readText(source, team) : unreadLog(source.path, blank ? "empty" : "unreadable");
  const isKnown = reading?.format && !["log", "client-log"].includes(reading.format);
  const unread = isKnown ? undefined : unreadKind(source, blank ? "empty" : readable ? "text" : "binary");
  return { format: reading?.format ?? null, evidence: { ...reading?.evidence, ...known({ unread }) } };
}

function isOutput({ head, path }: Source): boolean {
  const isData = looksLikeJson(head) ? !isJsonRecord(head) : NOT_OUTPUT.test(path);
  return !isData || isLogName(path) || isPlatformStatus(head);
}

export const mayBeLog = (source: Source): boolean => isOutput(source) && !PROSE.test(baseName(source.path));

/** Text of no document's format: a log, a tool's printed results, or neither. */
async function readText(source: Source, team: TeamPatterns): Promise<Reading | null> {
  if (!isOutput(source)) return null;
  try {
    return await scan(source.path, source.chunks(), team);
  } catch (error) {
    if (!(error instanceof DamagedFile)) throw error;
    return { format: "log", evidence: { damage: error.message } };
  }
}

/** Recognises a file by its content and reads it. Damage is part of the answer; only a wrong field throws. */
export async function readFile(path: string, bytes: number, open: OpenBytes, team: TeamPatterns): Promise<Reading> {
  return readSource(await openSource(path, bytes, open), team);
}
