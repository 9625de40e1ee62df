import { closeSync, fstatSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 1 << 19;

/**
 * A staged file's bytes, for worker threads. Blocking reads into buffers no larger than the file cost a fraction of
 * a stream's, and the file was just written, so they do not wait for the disk.
 */
export async function* fromDisk(file: string): AsyncGenerator<Buffer, void> {
  const handle = openSync(file, "r");
  try {
    for (let left = fstatSync(handle).size; left > 0; ) {
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const read = readSync(handle, chunk);
      if (read === 0) throw new Error("A staged file was cut short while it was read.");
      left -= read;
      yield chunk.subarray(0, read);
    }
  } finally {
    closeSync(handle);
  }
}

/** A file's path, or its bytes. */
export type Held = string | Uint8Array;

export async function* chunksOf(file: Held): AsyncGenerator<Buffer, void> {
  if (typeof file === "string") yield* fromDisk(file);
  else if (file.length > 0) yield Buffer.from(file.buffer, file.byteOffset, file.length);
}
