import { createHash, type Hash } from "node:crypto";
import { createWriteStream } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { sumBy } from "es-toolkit";
import { checkLimit } from "@/lib/domain/api/limits";
import type { UploadedFile } from "@/lib/domain/ingest/upload";
import { maskPath } from "@/lib/domain/secrets";
import { writeBlockFile } from "@/lib/store/artifacts/block-file";
import { plural } from "@/lib/util/display";
import { withoutCompressionEnding } from "@/lib/util/packing";
import { folderOf, joinPath } from "@/lib/util/paths";
import { messageOf } from "@/lib/util/problem";
import { clip, listInWords } from "@/lib/util/text";
import { type Entry, isCompression, type Packing, packingOf, peek, tarEntries, zipEntries } from "./archives";
import { checkUnpacked, declaredSizeCheck, refuseBomb } from "./bombs";
import { decompressed, isSystemFault, salvaged } from "./compression";
import { archiveStem, climbsOut, isLitter, isZippedDocument, tidyPath, withDistinctPaths } from "./file-names";
import { chunksOf, fromDisk, type Held } from "./from-disk";
import { inspectEntries, isInspectArchive } from "./inspect-archive";
import { maskSecrets } from "./mask";
import { salvagedZip } from "./salvage-zip";

/** A file as it was sent. */
export interface ReceivedPart {
  name: string;
  /** Its path on disk, or the bytes of a small one. */
  file: Held;
  bytes: number;
  /** For a file whose sender masked it: its hash before that, and how many secrets it had. */
  original?: { sha256: string; secrets: number };
}

export interface StagedFile extends UploadedFile {
  /** The path and the bytes' hash before masking. A retry is known by these, and neither is stored. */
  originalPath: string;
  originalSha256: string;
  secrets: number;
  /** Where its block file waits. */
  file: string;
  /** The same bytes uncompressed, where they are at hand anyway. They are quicker to read. */
  asSent?: Held;
}

/** A file whose path is still as it was sent. */
type Unpacked = Omit<StagedFile, "originalPath">;

function readablePart(packing: Packing | null, damaged: string): AsyncIterable<Buffer> {
  if (isCompression(packing)) return salvaged(packing, damaged);
  return packing === "zip" ? salvagedZip(damaged) : fromDisk(damaged);
}

class Stager {
  readonly skipped: string[] = [];
  readonly stillPacked: string[] = [];
  private readonly totals = { files: 0, bytes: 0, wrapped: 0, scratch: 0 };

  constructor(
    private readonly folder: string,
    private readonly sentBytes: number,
    private readonly onOneCore: boolean,
  ) {}

  private scratchFile(): string {
    return path.join(this.folder, `staged-${this.totals.scratch++}`);
  }

  /** A tar is metered apart from its files, since what it holds may be skipped and still takes time to pass. */
  private async *metered(chunks: AsyncIterable<Buffer>, total: "bytes" | "wrapped" = "bytes"): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.totals[total] += chunk.length;
      checkUnpacked(this.totals[total], this.sentBytes);
      yield chunk;
    }
  }

  private async plain(name: string, content: AsyncIterable<Buffer>, { mask = true } = {}): Promise<Unpacked> {
    const original = createHash("sha256");
    // Until a secret is met the two hashes are one.
    const state: { stored: Hash | null; secrets: number } = { stored: null, secrets: 0 };
    const seen = (piece: Buffer, secrets: number): void => {
      if (secrets > 0) state.stored ??= original.copy();
      state.secrets += secrets;
      original.update(piece);
    };
    async function* hashed(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      for await (const piece of mask ? maskSecrets(pieces, seen) : pieces) {
        (mask ? state.stored : original)?.update(piece);
        yield piece;
      }
    }
    const file = this.scratchFile();
    const bytes = await writeBlockFile(file, hashed(content), { onOneCore: this.onOneCore });
    const originalSha256 = original.digest("hex");
    return {
      path: name,
      bytes,
      sha256: state.stored?.digest("hex") ?? originalSha256,
      originalSha256,
      secrets: state.secrets,
      file,
    };
  }

  /**
   * A packed file inside an archive goes to disk, so that if it is damaged it can still be kept. It waits there for the
   * archive's end, so that only one decoder is ever open: each holds a window, and a second of xz's would never start.
   */
  private async entries(entries: AsyncIterable<Entry>, folder: string, depth: number): Promise<Unpacked[]> {
    const staged: Unpacked[] = [];
    const packed: { name: string; file: string }[] = [];
    for await (const { name, content } of entries) {
      checkLimit("files", ++this.totals.files);
      const inside = joinPath(folder, tidyPath(name));
      if (!content || climbsOut(name)) this.skipped.push(clip(maskPath(tidyPath(name)), 80));
      else if (!isLitter(inside)) {
        const member = await peek(content);
        if (packingOf(member.head)) packed.push({ name: inside, file: await this.spool(member.content) });
        else staged.push(await this.plain(inside, this.metered(member.content)));
      }
    }
    for (const { name, file } of packed) staged.push(...(await this.fromFile(name, file, depth)));
    return staged;
  }

  private async spool(content: AsyncIterable<Buffer>): Promise<string> {
    const file = this.scratchFile();
    await pipeline(this.metered(content), createWriteStream(file));
    return file;
  }

  private async unpack(
    name: string,
    chunks: AsyncIterable<Buffer>,
    whole: Held | null,
    depth: number,
    layers: number,
  ): Promise<Unpacked[]> {
    const onDisk = typeof whole === "string" ? whole : null;
    const { head, content } = await peek(chunks);
    const packing = isZippedDocument(name) ? null : packingOf(head);
    if (!packing || packing === "bzip2" || packing === "7z") {
      const staged = await this.plain(name, this.metered(content), { mask: !packingOf(head) });
      if (packing) this.stillPacked.push(maskPath(name));
      if (whole && staged.secrets === 0) staged.asSent = whole;
      const damage = `it is packed with ${packing}, so send it as tar or zip, plain or in gzip, zstd or xz`;
      return [packing && depth === 0 ? { ...staged, damage } : staged];
    }
    checkLimit("archiveDepth", depth + Math.max(1, layers));
    if (isCompression(packing)) {
      const file = onDisk ?? (await this.spool(content));
      await refuseBomb(packing, file, this.sentBytes);
      const inner = decompressed(packing, file);
      return this.unpack(withoutCompressionEnding(name), inner, null, depth, layers + 1).finally(() => inner.return());
    }
    if (packing === "zip" && isInspectArchive(name)) {
      const entries = inspectEntries(onDisk ?? (await this.spool(content)), declaredSizeCheck(this.sentBytes));
      return this.entries(entries, name, depth + 1);
    }
    // What was posted is only the wrapping. An archive inside it stands for a folder.
    const folder = joinPath(folderOf(name), depth === 0 ? "" : archiveStem(name));
    return this.entries(
      packing === "tar"
        ? tarEntries(this.metered(content, "wrapped"), declaredSizeCheck(this.sentBytes))
        : zipEntries(onDisk ?? (await this.spool(content)), declaredSizeCheck(this.sentBytes)),
      folder,
      depth + 1,
    );
  }

  private async fromFile(name: string, file: Held, depth: number): Promise<Unpacked[]> {
    // Only a file that is not packed is held in memory.
    if (typeof file !== "string") return this.unpack(name, chunksOf(file), file, depth, 0);
    const stream = fromDisk(file);
    const { head, content } = await peek(stream);
    try {
      return await this.unpack(name, content, file, depth, 0);
    } catch (error) {
      if (isSystemFault(error)) throw error;
      const damage = `it cannot be unpacked, and may be cut short: ${clip(messageOf(error), 120)}`;
      return [{ ...(await this.plain(name, this.metered(readablePart(packingOf(head), file)))), damage }];
    } finally {
      await stream.return();
    }
  }

  async fromParts(parts: ReceivedPart[]): Promise<{ name: string; packed: boolean; files: Unpacked[] }[]> {
    const unpacked = [];
    for (const part of parts) {
      const name = tidyPath(part.name);
      const files = isLitter(name) ? [] : await this.fromFile(name, part.file, 0);
      if (part.original && files[0])
        Object.assign(files[0], {
          originalSha256: part.original.sha256,
          secrets: files[0].secrets + part.original.secrets,
        });
      const isRenamed = files.some((file) => file.path !== name && file.path !== withoutCompressionEnding(name));
      unpacked.push({ name, files, packed: files.length > 1 || isRenamed });
    }
    return unpacked;
  }
}

/** Unpacks, masks, hashes and compresses what was sent, as streams. */
export async function stageParts({
  parts,
  folder,
  onOneCore = false,
}: {
  parts: ReceivedPart[];
  folder: string;
  /** Set while another thread reads the upload, which is the longer work. */
  onOneCore?: boolean;
}): Promise<{ files: StagedFile[]; warnings: string[] }> {
  const stager = new Stager(
    folder,
    sumBy(parts, ({ bytes }) => bytes),
    onOneCore,
  );
  const unpacked = await stager.fromParts(parts);
  const files = withDistinctPaths(unpacked).map((file) => ({
    ...file,
    originalPath: file.path,
    path: maskPath(file.path),
  }));
  checkLimit("files", files.length);
  const masked = files.filter(({ secrets }) => secrets > 0);
  const renamed = files.filter((file) => file.path !== file.originalPath).map((file) => file.path);
  const warnings = [
    masked.length > 0 &&
      `${plural(
        sumBy(masked, ({ secrets }) => secrets),
        "secret was",
        "secrets were",
      )} masked before storing, in ${listInWords(
        masked.map((file) => file.path),
        6,
      )}.`,
    renamed.length > 0 && `A secret was masked in the name of ${listInWords(renamed, 6)}.`,
    stager.stillPacked.length > 0 &&
      `${listInWords(stager.stillPacked, 6)} could not be unpacked, so any secret inside is stored unmasked.`,
    stager.skipped.length > 0 &&
      `Left out, as links, devices or paths that climb out of the archive: ${listInWords(stager.skipped, 6)}.`,
  ];
  return { files, warnings: warnings.filter((warning) => typeof warning === "string") };
}
