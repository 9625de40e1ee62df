/** One file's bytes out of gzip, zstd or xz. Streams that follow one another are read as one. */
import { createReadStream } from "node:fs";
import { ReadableStream } from "node:stream/web";
import { constants } from "node:zlib";
import { XzReadableStream } from "xz-decompress";
import { isProblem, messageOf, Problem } from "@/lib/util/problem";
import { type Compression, gunzipped } from "./archives";
import { unzstd } from "./zstd";

type Decoder = (packed: AsyncIterable<Buffer>) => AsyncIterable<Buffer>;
/** Hears how much of the compressed file has been read so far. */
type OnRead = (packedBytes: number) => void;

const READ_BYTES = 64 << 10;

/** A fault of the server or a refusal, as against damage to what was sent. */
export function isSystemFault(error: unknown): boolean {
  return isProblem(error) || (error instanceof Error && "syscall" in error);
}

/** The library reads one file at a time in each thread: a second waits until the first has ended or been cancelled. */
async function* unxz(packed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const reader = new XzReadableStream(ReadableStream.from(packed) as globalThis.ReadableStream<Uint8Array>).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield Buffer.from(next.value.buffer);
  } finally {
    // This fails if the library has already reached the end or the damage.
    await reader.cancel().catch(() => {});
  }
}

const DECODERS: Record<Compression, Decoder> = { gzip: gunzipped, zstd: unzstd, xz: unxz };

/** The libraries give only a number: zstd's `ZSTD_ErrorCode`, negated, or XZ Embedded's `xz_ret`. */
const CAUSES: Record<string, string> = {
  "zstd -10": "is followed by something else",
  "zstd -16": "has a window that is too large: compress it with --long=27 or less",
  "zstd -22": "fails its checksum",
  "zstd -32": "needs a dictionary: compress it without one",
  "xz 4": "has a dictionary that is too large: compress it with -9 or less",
  "xz 5": "is followed by something else",
  "xz 6": "has a SHA-256 check or a filter, which are not supported: compress it with neither",
  "xz 8": "ends too soon",
};
const OUT_OF_MEMORY = ["zstd -64", "xz 3"];

function inWords(compression: Compression, error: unknown): unknown {
  const code = isSystemFault(error) ? undefined : /code (-?\d+)\)?$/.exec(messageOf(error))?.[1];
  if (!code) return error;
  const key = `${compression} ${code}`;
  return OUT_OF_MEMORY.includes(key)
    ? new Problem(500, `The server has no memory left to unpack ${compression}. Nothing was stored.`)
    : new Error(`its ${compression} data ${CAUSES[key] ?? "is damaged"}`);
}

/** Throws where the file is damaged or ends too soon. A reader that stops early must `return` it. */
export async function* decompressed(
  compression: Compression,
  file: string,
  { onRead, decode = DECODERS[compression] }: { onRead?: OnRead; decode?: Decoder } = {},
): AsyncGenerator<Buffer, void> {
  // A failure to open it reaches the decoder at its first read.
  const packed = createReadStream(file, { highWaterMark: READ_BYTES }).on("error", () => {});
  try {
    for await (const chunk of decode(packed)) {
      onRead?.(packed.bytesRead);
      yield chunk;
    }
  } catch (error) {
    throw inWords(compression, error);
  } finally {
    packed.destroy();
  }
}

/** As much of a damaged file as can be unpacked. Secrets cannot be masked in it while it is compressed. */
export async function* salvaged(compression: Compression, file: string): AsyncGenerator<Buffer> {
  // Otherwise zlib would drop the last of what it had unpacked.
  const flushing: Decoder = (packed) => gunzipped(packed, { finishFlush: constants.Z_SYNC_FLUSH });
  try {
    yield* decompressed(compression, file, compression === "gzip" ? { decode: flushing } : {});
  } catch (error) {
    if (isSystemFault(error)) throw error;
  }
}
