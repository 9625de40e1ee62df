/** Refuses an upload that unpacks to far more than was sent, and where it can, before any of it is stored. */
import fs from "node:fs/promises";
import { checkLimit, limitOf } from "@/lib/domain/api/limits";
import { isProblem } from "@/lib/util/problem";
import type { Compression, EntryCheck } from "./archives";
import { decompressed } from "./compression";

const EXPANSION_COUNTS_FROM = 1e9;
/** What each reaches on a run of one byte. */
const GREATEST_EXPANSION: Record<Compression, number> = { gzip: 1032, xz: 7100, zstd: 32_768 };
/** A folder is no file, but each takes time to pass. */
const FOLDERS_PER_FILE = 10;
const READ_AHEAD_BYTES = 512 << 10;

export function checkUnpacked(bytes: number, sentBytes: number): void {
  checkLimit("unpackedBytes", bytes);
  if (bytes > EXPANSION_COUNTS_FROM) checkLimit("expansion", bytes / sentBytes);
}

/** For one tar or zip. */
export function declaredSizeCheck(sentBytes: number): EntryCheck {
  const total = { bytes: 0, folders: 0 };
  return ({ bytes, isFolder }) => {
    total.bytes += bytes;
    total.folders += Number(isFolder);
    checkUnpacked(total.bytes, sentBytes);
    checkLimit("files", total.folders / FOLDERS_PER_FILE);
  };
}

/**
 * A compressed stream need declare no size, but decompressing alone is several times quicker than staging. This goes on
 * only while the file expands as a bomb does, so a real one is left within its first megabyte.
 */
export async function refuseBomb(compression: Compression, file: string, sentBytes: number): Promise<void> {
  if ((await fs.stat(file)).size * GREATEST_EXPANSION[compression] < EXPANSION_COUNTS_FROM) return;
  const total = { packed: 0, unpacked: 0 };
  const chunks = decompressed(compression, file, { onRead: (packed) => Object.assign(total, { packed }) });
  try {
    for await (const chunk of chunks) {
      total.unpacked += chunk.length;
      checkUnpacked(total.unpacked, sentBytes);
      if (total.unpacked < (total.packed - READ_AHEAD_BYTES) * limitOf("expansion")) return;
    }
  } catch (error) {
    // Damage is for staging to find and describe.
    if (isProblem(error)) throw error;
  }
}
