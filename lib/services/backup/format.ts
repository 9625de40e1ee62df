/**
 * A backup is a tar.gz that any tool can open. In order, it holds:
 *
 *   backup.json                     the header
 *   tables/TABLE/PAGE-HASH.jsonl    rows, one JSON object a line, without their NULL columns
 *   artifacts/SHA256                each file as it was posted, after masking
 *   end.json                        counts, and a digest of all that came before
 *
 * One in a folder of backups has no artifacts/. Its files are beside it, shared with the others (see folder.ts).
 */
import { createHash } from "node:crypto";
import { z } from "zod";
import { damagedArtifactSchema } from "@/lib/domain/upkeep/upkeep";

export const HEADER_NAME = "backup.json";
export const END_NAME = "end.json";
export const FORMAT = "stressboard-backup";
/** A backup that has all its files is still written as version 1, which every release reads. */
export const FORMAT_VERSION = 2;

export const headerSchema = z.object({
  format: z.literal(FORMAT),
  formatVersion: z.number(),
  /** The number of the last migration. */
  schema: z.number().int().positive(),
  release: z.string(),
  madeAt: z.iso.datetime(),
  /** Set where it lacks files that its rows list. */
  filesApart: z.literal(true).optional(),
});
export type Header = z.infer<typeof headerSchema>;

export const layoutOf = (filesApart: boolean): Pick<Header, "formatVersion" | "filesApart"> => ({
  formatVersion: filesApart ? 2 : 1,
  filesApart: filesApart || undefined,
});

/** A line of the table Artifact. */
export interface ArtifactLine {
  sha256: string;
  name: string;
  bytes: number;
  droppedAt?: string;
}

export const endSchema = z.object({
  rows: z.record(z.string(), z.number()),
  artifacts: z.number(),
  /** Found so in the store. Each is left out, or is there under a hash that it does not match. */
  damaged: z.array(damagedArtifactSchema),
  /** Dropped by retention after their rows were read. */
  dropped: z.array(z.string()),
  digest: z.string(),
});
export type End = z.infer<typeof endSchema>;

/** A page carries its own hash, so that a damaged one is known before the database sees it. */
export const PAGE_NAME = /^tables\/(\w+)\/\d+-([0-9a-f]{16})\.jsonl$/;
export const ARTIFACT_NAME = /^artifacts\/([0-9a-f]{64})$/;

export function pageName(table: string, number: number, sha256: string): string {
  return `tables/${table}/${String(number).padStart(6, "0")}-${sha256.slice(0, 16)}.jsonl`;
}

/** Covers each entry's name, content and place, so that none can be changed, lost or moved unseen. */
export class Digest {
  private readonly whole = createHash("sha256");
  /** Of the last entry that was read to its end. */
  lastHash = "";

  async *of(name: string, content: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
    const hash = createHash("sha256");
    for await (const chunk of content) {
      hash.update(chunk);
      yield chunk;
    }
    this.lastHash = hash.digest("hex");
    this.whole.update(`${this.lastHash}  ${name}\n`);
  }

  get value(): string {
    return this.whole.copy().digest("hex");
  }
}
