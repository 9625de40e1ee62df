import { formatBytes, formatCount } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { parseQuantity } from "@/lib/util/quantity";

const GB = 1e9;

/** Each limit's variable, default and wording. All are well above real use: a real upload is up to about 2 GB. */
export const LIMITS = {
  uploadBytes: { variable: "STRESSBOARD_MAX_UPLOAD_BYTES", fallback: 8 * GB, what: "sent in one upload" },
  unpackedBytes: { variable: "STRESSBOARD_MAX_UNPACKED_BYTES", fallback: 32 * GB, what: "unpacked from one upload" },
  documentBytes: {
    variable: "STRESSBOARD_MAX_DOCUMENT_BYTES",
    fallback: 256e6,
    what: "in one JSON, CSV or XML document",
  },
  expansion: {
    variable: "STRESSBOARD_MAX_EXPANSION",
    fallback: 500,
    what: "unpacked bytes for each byte sent, past the first gigabyte",
  },
  files: { variable: "STRESSBOARD_MAX_FILES", fallback: 10_000, what: "files in one upload" },
  archiveDepth: { variable: "STRESSBOARD_MAX_ARCHIVE_DEPTH", fallback: 4, what: "archives inside one another" },
  documentDepth: {
    variable: "STRESSBOARD_MAX_DOCUMENT_DEPTH",
    fallback: 100,
    what: "levels of nesting in JSON, YAML or XML",
  },
  yamlAliases: { variable: "STRESSBOARD_MAX_YAML_ALIASES", fallback: 100, what: "YAML aliases" },
  // The YAML parser is a hundred times slower than JSON's, and no configuration comes near this size.
  yamlBytes: { variable: "STRESSBOARD_MAX_YAML_BYTES", fallback: 1 << 20, what: "in one YAML document" },
  xmlEntities: { variable: "STRESSBOARD_MAX_XML_ENTITIES", fallback: 0, what: "declared XML entities" },
  fields: { variable: "STRESSBOARD_MAX_FIELDS", fallback: 4000, what: "fields in one upload" },
  bodyBytes: { variable: "STRESSBOARD_MAX_BODY_BYTES", fallback: 4e6, what: "for anything but results" },
  readerBytes: { variable: "STRESSBOARD_MAX_READER_BYTES", fallback: 2 * GB, what: "of memory to read one upload" },
  runs: { variable: "STRESSBOARD_MAX_RUNS", fallback: 20_000, what: "runs in one upload" },
  fileUses: {
    variable: "STRESSBOARD_MAX_FILE_USES",
    fallback: 200_000,
    what: "logs and results in one upload, counting each once for every run that it lies beside",
  },
  uploadsInFlight: { variable: "STRESSBOARD_MAX_UPLOADS_IN_FLIGHT", fallback: 64, what: "uploads in flight" },
  liveRuns: { variable: "STRESSBOARD_MAX_LIVE_RUNS", fallback: 200, what: "tests that are followed at once" },
  liveSilence: {
    variable: "STRESSBOARD_MAX_LIVE_SILENCE",
    fallback: 60,
    what: "seconds without a word from a follower",
  },
  failedSignIns: { variable: "STRESSBOARD_MAX_FAILED_SIGN_INS", fallback: 20, what: "failed sign-ins a minute" },
} as const;

export type LimitName = keyof typeof LIMITS;

/** Throws for a value that is no limit. The launcher asks for each, so that a typing error stops the start. */
export function limitOf(name: LimitName): number {
  const { variable, fallback } = LIMITS[name];
  const given = process.env[variable]?.trim();
  const limit = given ? Math.floor(parseQuantity(given)) : fallback;
  if (Number.isFinite(limit) && limit >= Math.min(1, fallback)) return limit;
  throw new Problem(500, `${variable} must be a positive number, such as 500 or 2GB, but is "${given}".`);
}

export function describeLimit(name: LimitName): string {
  const size = name.endsWith("Bytes") ? formatBytes(limitOf(name)) : formatCount(limitOf(name));
  return `the limit of ${size} ${LIMITS[name].what} (${LIMITS[name].variable})`;
}

export function pastLimit(name: LimitName, subject = "This upload"): Problem {
  return new Problem(413, `${subject} is past ${describeLimit(name)}. Nothing was stored.`);
}

export function checkLimit(name: LimitName, value: number, subject?: string): void {
  if (value > limitOf(name)) throw pastLimit(name, subject);
}
