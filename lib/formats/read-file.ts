import { isPresent } from "@/lib/domain/collections";
import type { Evidence } from "@/lib/domain/evidence";
import { baseName } from "@/lib/domain/paths";
import { DamagedFile, type Source } from "./format";
import { withoutImpossibleLoads } from "./impossible-values";
import { DOCUMENT_FORMATS, SCANNERS } from "./registry";
import { isLogName } from "./server-log/identity";
import { serverLog, unreadLog } from "./server-log/server-log";
import type { TeamPatterns } from "./server-log/team-patterns";
import { looksLikeJson } from "./text/json";
import { scanChunks } from "./text/scan";
import { isBinary, type OpenBytes, openSource } from "./text/source";

export interface Reading {
  /** Null for an attachment. */
  format: string | null;
  evidence: Evidence;
}

/** Source code, settings and data can hold any words, alarming ones too. */
const NOT_OUTPUT =
  /\.(?:py|sh|bash|sbatch|slurm|patch|diff|c|cc|cpp|cu|h|js|ts|rs|go|ya?ml|toml|ini|cfg|html?|svg|xml|csv|ipynb)$/i;

const UNREAD_PACKING = /\.(?:zst|xz|bz2)$/i;
const UNREAD_ARCHIVE = /\.(?:tar\.(?:zst|xz|bz2)|tzst|txz|tbz2?|7z)$/i;
/** A log written as one JSON object to a line, as Dynamo's can be. */
const JSON_LOG = /^\s*\{(?=.{0,500}"level(?:name)?"\s*:\s*")(?=.{0,500}"(?:message|msg)"\s*:)/;

/** The format that a file of this name should have. */
function usualFormatOf(name: string): string | null {
  return (
    DOCUMENT_FORMATS.find((format) => format.usualName?.test(name))?.name ??
    (/^run\.(?:json|ya?ml)$/i.test(name) ? "run-json" : null)
  );
}

/** A packed core dump is only an attachment, but a packed log or archive may hold what fails the run. */
function hidesEvidence(name: string): boolean {
  const inner = name.replace(UNREAD_PACKING, "");
  return UNREAD_ARCHIVE.test(name) || (inner !== name && (isLogName(inner) || usualFormatOf(inner) !== null));
}

async function scan(
  path: string,
  chunks: ReturnType<Source["chunks"]>,
  team: TeamPatterns,
  capturedAt?: number,
): Promise<Reading> {
  const log = serverLog(path, team, capturedAt !== undefined);
  const results = SCANNERS.map((create) => create());
  const lines = await scanChunks([...results, log], chunks, capturedAt ?? 1);
  const [logged, found] = [log.finish(lines), results.map((scanner) => scanner.finish(lines)).filter(isPresent)];
  const evidence: Evidence = Object.assign({ log: logged?.log }, ...found, {
    loads: found.flatMap((each) => each.loads ?? []),
    scoreSets: found.flatMap((each) => each.scoreSets ?? []),
    warnings: found.flatMap((each) => each.warnings ?? []),
    damage: found.map((each) => each.damage).find(Boolean),
  });
  const primary = logged?.log?.source === "captured" ? logged : (found[0] ?? logged);
  return { format: primary?.format ?? null, evidence: withoutImpossibleLoads(evidence) };
}

async function readSource(source: Source, team: TeamPatterns): Promise<Reading> {
  const blank = source.bytes < 1 << 16 && source.head.trim() === "";
  const readable = !blank && !isBinary(source);
  const context = {
    scan: async (text: string, firstLine: number) => (await scan(source.path, [text], team, firstLine)).evidence,
  };
  for (const format of readable ? DOCUMENT_FORMATS : []) {
    try {
      const evidence = format.detect(source) ? await format.read(source, context) : null;
      if (evidence) return { format: format.name, evidence: withoutImpossibleLoads(evidence) };
    } catch (error) {
      if (!(error instanceof DamagedFile)) throw error;
      return { format: format.name, evidence: { damage: error.message } };
    }
  }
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
    return { format: "archive", evidence: { damage: "only gzip, tar and zip can be unpacked" } };
  if (!readable) {
    const unread = unreadLog(source.path, blank ? "empty" : "unreadable");
    return { format: unread?.format ?? null, evidence: { log: unread?.log } };
  }
  const isData = looksLikeJson(source.head) && !(/\.(?:jsonl|ndjson)$/i.test(name) && JSON_LOG.test(source.head));
  if (!isLogName(source.path) && (isData || NOT_OUTPUT.test(name))) return { format: null, evidence: {} };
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
