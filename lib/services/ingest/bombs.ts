/** Refuses an upload that unpacks to far more than was sent, and where it can, before any of it is stored. */
import { createReadStream } from "node:fs";
import fs from "node:fs/promises";
import { checkLimit, limitOf } from "@/lib/domain/limits";
import { isProblem } from "@/lib/domain/problem";
import { type EntryCheck, gunzipped } from "./archives";

const EXPANSION_COUNTS_FROM = 1e9;
const GREATEST_GZIP_EXPANSION = 1032;
/** A folder is no file, but each takes time to pass. */
const FOLDERS_PER_FILE = 10;
const CHUNK_BYTES = 16 << 10;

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
 * Gzip declares no size, but inflating alone is several times quicker than staging. This goes on only while the file
 * expands as a bomb does, so a real one is left within its first megabyte.
 */
export async function refuseGzipBomb(file: string, sentBytes: number): Promise<void> {
  if ((await fs.stat(file)).size * GREATEST_GZIP_EXPANSION < EXPANSION_COUNTS_FROM) return;
  const packed = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  const readAhead = 32 * CHUNK_BYTES;
  let bytes = 0;
  try {
    for await (const chunk of gunzipped(packed)) {
      bytes += chunk.length;
      checkUnpacked(bytes, sentBytes);
      if (bytes < (packed.bytesRead - readAhead) * limitOf("expansion")) return;
    }
  } catch (error) {
    // Damage is for staging to find and describe.
    if (isProblem(error)) throw error;
  } finally {
    packed.destroy();
  }
}
