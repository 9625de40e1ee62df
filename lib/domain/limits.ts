import { formatBytes, formatCount } from "./display";
import { Problem } from "./problem";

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
  runs: { variable: "STRESSBOARD_MAX_RUNS", fallback: 20_000, what: "runs in one upload" },
  uploadsInFlight: { variable: "STRESSBOARD_MAX_UPLOADS_IN_FLIGHT", fallback: 64, what: "uploads in flight" },
  failedSignIns: { variable: "STRESSBOARD_MAX_FAILED_SIGN_INS", fallback: 20, what: "failed sign-ins a minute" },
} as const;

export type LimitName = keyof typeof LIMITS;

export function limitOf(name: LimitName): number {
  const configured = Number(process.env[LIMITS[name].variable]);
  return configured > 0 ? configured : LIMITS[name].fallback;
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
