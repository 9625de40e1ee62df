import { createReadStream } from "node:fs";
import fs from "node:fs/promises";
import { constants, createInflateRaw } from "node:zlib";
import { limitOf } from "@/lib/domain/api/limits";

const HEADER = { mark: "PK\x03\x04", bytes: 30, flags: 6, method: 8, size: 18, nameLength: 26, extraLength: 28 };
const [STORED, DEFLATED] = [0, 8];
const ENCRYPTED = 1;
/** A record of sizes, of up to 24 bytes, may stand between one file and the next. */
const LONGEST_GAP = 24;

/** Returns how many packed bytes it took, or null if they are damaged. */
async function* inflated(file: string, start: number): AsyncGenerator<Buffer, number | null> {
  const [packed, inflate] = [
    createReadStream(file, { start }),
    createInflateRaw({ finishFlush: constants.Z_SYNC_FLUSH }),
  ];
  try {
    yield* packed.on("error", (error) => inflate.destroy(error)).pipe(inflate);
    return inflate.bytesWritten;
  } catch (error) {
    if (error instanceof Error && "syscall" in error) throw error;
    return null;
  } finally {
    packed.destroy();
  }
}

/**
 * The files of a damaged zip, each under its name, as far as they can be unpacked. Secrets cannot be masked in them
 * while they are compressed. A zip library starts from the list at the end, which a zip that was cut short has lost.
 */
export async function* salvagedZip(file: string): AsyncGenerator<Buffer> {
  const handle = await fs.open(file);
  const read = async (at: number, length: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, at);
    return buffer.subarray(0, bytesRead);
  };
  try {
    for (let [at, files] = [0, 0]; files < limitOf("files"); files++) {
      const ahead = await read(at, LONGEST_GAP + HEADER.bytes);
      const gap = ahead.indexOf(HEADER.mark, 0, "latin1");
      if (gap < 0 || ahead.length < gap + HEADER.bytes) return;
      const header = ahead.subarray(gap);
      const method = header.readUInt16LE(HEADER.method);
      // What is encrypted gives nothing away.
      if (header.readUInt16LE(HEADER.flags) & ENCRYPTED) return yield* createReadStream(file, { start: at });
      if (method !== STORED && method !== DEFLATED) return;
      const name = await read(at + gap + HEADER.bytes, header.readUInt16LE(HEADER.nameLength));
      const start = at + gap + HEADER.bytes + name.length + header.readUInt16LE(HEADER.extraLength);
      yield Buffer.from(`\n==> ${name} <==\n`);
      const size = method === DEFLATED ? yield* inflated(file, start) : header.readUInt32LE(HEADER.size);
      if (size === null) return;
      if (method === STORED && size > 0) yield* createReadStream(file, { start, end: start + size - 1 });
      at = start + size;
    }
  } finally {
    await handle.close();
  }
}
