import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { crc32, createGunzip, type ZlibOptions } from "node:zlib";
import tar from "tar-stream";
import yauzl from "yauzl";
import { unzstdInTurn } from "./zstd";

export type Compression = "gzip" | "zstd" | "xz";
export type Packing = Compression | "tar" | "zip" | "bzip2" | "7z";

export interface Entry {
  name: string;
  /** Null for a link or a device, which is never followed. */
  content: AsyncIterable<Buffer> | null;
}

/** A file's first bytes, in hexadecimal. */
const SIGNATURES: [Packing, RegExp][] = [
  ["gzip", /^1f8b/],
  // pzstd begins with a frame that is to be skipped.
  ["zstd", /^(?:28b52ffd|5.2a4d18)/],
  ["xz", /^fd377a585a00/],
  ["bzip2", /^425a683[1-9](?:314159265359|177245385090)/],
  ["zip", /^504b(?:0304|0506)/],
  ["7z", /^377abcaf271c/],
];

export function packingOf(head: Buffer): Packing | null {
  const start = head.toString("hex", 0, 10);
  const isTar = head.toString("latin1", 257, 262) === "ustar" && head.subarray(0, 265).includes(0);
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0] ?? (isTar ? "tar" : null);
}

export function isCompression(packing: Packing | null): packing is Compression {
  return packing === "gzip" || packing === "zstd" || packing === "xz";
}

/** The first bytes of a stream, and the whole stream still to read. */
export async function peek(chunks: AsyncIterable<Buffer>): Promise<{ head: Buffer; content: AsyncIterable<Buffer> }> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (head.length < 512) {
    const next = await iterator.next();
    if (next.done) break;
    head = head.length === 0 ? next.value : Buffer.concat([head, next.value]);
  }
  async function* content(): AsyncGenerator<Buffer> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, content: content() };
}

export function gunzipped(chunks: AsyncIterable<Buffer>, options: ZlibOptions = {}): AsyncIterable<Buffer> {
  const gunzip = createGunzip({ chunkSize: 256 << 10, ...options });
  // A failure reaches the reader through the stream itself.
  pipeline(Readable.from(chunks), gunzip).catch(() => {});
  return gunzip;
}

/** Hears what each entry says of itself, before the time is spent on unpacking it. It may throw. */
export type EntryCheck = (declared: { bytes: number; isFolder: boolean }) => void;

export async function* tarEntries(chunks: AsyncIterable<Buffer>, check?: EntryCheck): AsyncGenerator<Entry> {
  const extract = tar.extract();
  let [tail, failure]: [Buffer, unknown] = [Buffer.alloc(0), undefined];
  async function* watched(): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of chunks) {
        tail = Buffer.concat([tail, chunk.subarray(-1024)]).subarray(-1024);
        yield chunk;
      }
    } catch (error) {
      failure = error;
      throw error;
    }
  }
  const fed = pipeline(Readable.from(watched()), extract);
  fed.catch(() => {});
  try {
    for await (const entry of extract) {
      const { name, type, size = 0 } = entry.header;
      check?.({ bytes: size, isFolder: type === "directory" });
      const isFile = type === "file" || type === "contiguous-file";
      if (type !== "directory") yield { name, content: isFile ? (entry as AsyncIterable<Buffer>) : null };
      entry.resume();
    }
    await fed;
  } catch (error) {
    throw failure ?? error;
  } finally {
    extract.destroy();
  }
  // Cut between two files, a tar looks whole but for its closing zeros.
  if (tail.length < 1024 || tail.some((byte) => byte !== 0)) throw new Error("it ends before its closing blocks");
}

const FILE_TYPE = 0o170000;
const REGULAR_FILE = 0o100000;

/** The zip format's number for it. The library itself knows only deflate. */
const ZSTD_METHOD = 93;

/** `wanted` is asked of each file in turn, with its place among them. */
export async function* zipEntries(
  file: string,
  check?: EntryCheck,
  wanted: (name: string, index: number) => boolean = () => true,
): AsyncGenerator<Entry> {
  // Names are decoded here, since the library would refuse the whole archive for one name that climbs out.
  const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(file, {
    lazyEntries: true,
    decodeStrings: false,
    autoClose: false,
  });
  const next = (): Promise<yauzl.Entry | null> =>
    new Promise((resolve, reject) => {
      zip
        .removeAllListeners()
        .once("entry", resolve)
        .once("end", () => resolve(null))
        .on("error", reject)
        .readEntry();
    });
  const unzstd = unzstdInTurn();
  async function contentOf(entry: yauzl.Entry): Promise<AsyncIterable<Buffer>> {
    const isZstd = entry.compressionMethod === ZSTD_METHOD;
    const stream = await zip.openReadStreamPromise(entry, isZstd ? { decodeFileData: false } : {});
    return checked(isZstd ? unzstd(stream) : stream, entry.crc32);
  }
  let files = 0;
  try {
    for (let entry = await next(); entry; entry = await next()) {
      const name = Buffer.from(entry.fileName).toString().replaceAll("\\", "/");
      const type = (entry.externalFileAttributes >>> 16) & FILE_TYPE;
      check?.({ bytes: entry.uncompressedSize, isFolder: name.endsWith("/") });
      if (name.endsWith("/") || !wanted(name, files++)) continue;
      if (entry.isEncrypted()) throw new Error("it is encrypted");
      // Zip marks a file read from standard input as a pipe, though its content is there.
      const hasContent = type === 0 || type === REGULAR_FILE || name === "-";
      yield { name, content: hasContent ? await contentOf(entry) : null };
    }
  } finally {
    zip.close();
  }
}

/** The library leaves checksums unchecked, and a flipped bit would be a wrong number. */
async function* checked(content: AsyncIterable<Buffer>, expected: number): AsyncGenerator<Buffer> {
  let sum = 0;
  for await (const chunk of content) {
    sum = crc32(chunk, sum);
    yield chunk;
  }
  if (sum !== expected) throw new Error("a file in it fails its checksum");
}
