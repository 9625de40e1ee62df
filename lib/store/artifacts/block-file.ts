/**
 * The stored form of an artifact: blocks of 1 MiB, each compressed with Brotli on its own, then a JSON index, its
 * length as four bytes big-endian, and the mark "SBA1". Any line of a huge log is then one small read away.
 */
import { closeSync, openSync, writeFileSync } from "node:fs";
import fs from "node:fs/promises";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { syncDescriptor } from "@/lib/store/sync-to-disk";
import { detectEncoding, type Encoding } from "@/lib/util/encoding";

const BLOCK_BYTES = 1 << 20;
const MARK = "SBA1";
const TRAILER_BYTES = 8;
const BLOCKS_IN_FLIGHT = 4;

const compress = promisify(zlib.brotliCompress);
const decompress = promisify(zlib.brotliDecompress);

interface BlockIndex {
  encoding: Encoding;
  bytes: number;
  endsInLineFeed: boolean;
  /** For each block, its stored size and its number of line feeds. */
  blocks: [number, number][];
}

function lineFeedOf(encoding: Encoding): number[] {
  return encoding === "utf-8" ? [10] : encoding === "utf-16le" ? [10, 0] : [0, 10];
}

function countFeeds(block: Buffer, encoding: Encoding): number {
  const wide = encoding !== "utf-8";
  const [side, step] = encoding === "utf-16be" ? [1, -1] : [0, 1];
  let count = 0;
  for (let at = block.indexOf(10); at >= 0; at = block.indexOf(10, at + 1))
    if (!wide || (at % 2 === side && block[at + step] === 0)) count++;
  return count;
}

/**
 * A block's memory is used again once it can no longer be in flight. Fresh megabytes would each cost page faults, and
 * keep the garbage collector running.
 */
async function* inBlocks(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const used: Buffer[] = [];
  let [block, size]: [Buffer | undefined, number] = [undefined, 0];
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      // Most files are one small chunk, so a first block is no larger than that until more comes.
      if (!block && used.length === 0) block = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, chunk.length));
      else if (block?.length === size) block = Buffer.concat([block], BLOCK_BYTES);
      block ??= (used.length > BLOCKS_IN_FLIGHT ? used.shift() : undefined) ?? Buffer.allocUnsafe(BLOCK_BYTES);
      const copied = chunk.copy(block, size, at);
      [at, size] = [at + copied, size + copied];
      if (size < BLOCK_BYTES) continue;
      yield block;
      used.push(block);
      [block, size] = [undefined, 0];
    }
  }
  if (block) yield block.subarray(0, size);
}

/** On a large file, compressing can cost more than parsing, so it gets the quickest setting, and another thread if it may. */
async function packBlock(block: Buffer, isWholeFile: boolean, onOneCore: boolean): Promise<Buffer> {
  const { BROTLI_PARAM_QUALITY: quality, BROTLI_PARAM_LGWIN: windowBits } = zlib.constants;
  const params = isWholeFile
    ? { [quality]: 3, [windowBits]: Math.max(10, Math.ceil(Math.log2(block.length))) }
    : { [quality]: 0, [windowBits]: 16 };
  const pack = isWholeFile || onOneCore ? zlib.brotliCompressSync : compress;
  return pack(block, { chunkSize: Math.max(1024, block.length >> 1), params });
}

/**
 * Writes and syncs the file, and resolves to the number of bytes that it holds. It is for worker threads: its writes
 * block, which costs a fraction of handing each to another thread.
 */
export async function writeBlockFile(
  file: string,
  chunks: AsyncIterable<Buffer>,
  { onOneCore = false } = {},
): Promise<number> {
  const index: BlockIndex = { encoding: "utf-8", bytes: 0, endsInLineFeed: false, blocks: [] };
  const handle = openSync(file, "wx");
  const pending: { packed: Promise<Buffer>; feeds: number }[] = [];
  const flush = async (keep: number): Promise<void> => {
    for (const { packed, feeds } of pending.splice(0, Math.max(0, pending.length - keep))) {
      const stored = await packed;
      writeFileSync(handle, stored);
      index.blocks.push([stored.length, feeds]);
    }
  };
  try {
    for await (const block of inBlocks(chunks)) {
      if (index.bytes === 0) index.encoding = detectEncoding(block);
      const feed = Buffer.from(lineFeedOf(index.encoding));
      index.endsInLineFeed = block.subarray(-feed.length).equals(feed);
      const packed = packBlock(block, index.bytes === 0 && block.length < BLOCK_BYTES, onOneCore);
      index.bytes += block.length;
      pending.push({ packed, feeds: countFeeds(block, index.encoding) });
      await flush(BLOCKS_IN_FLIGHT);
    }
    await flush(0);
    const json = Buffer.from(JSON.stringify(index));
    const trailer = Buffer.alloc(TRAILER_BYTES);
    trailer.writeUInt32BE(json.length);
    trailer.write(MARK, 4);
    writeFileSync(handle, Buffer.concat([json, trailer]));
    await syncDescriptor(handle);
    return index.bytes;
  } finally {
    closeSync(handle);
  }
}

/** Stored bytes, wherever they are kept. */
export interface StoredBytes {
  size: number;
  read(offset: number, length: number): Promise<Buffer>;
}

export async function bytesOnDisk(file: string): Promise<StoredBytes> {
  const { size } = await fs.stat(file);
  return {
    size,
    async read(offset, length) {
      const handle = await fs.open(file);
      try {
        const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, offset);
        return buffer.subarray(0, bytesRead);
      } finally {
        await handle.close();
      }
    },
  };
}

export interface BlockFile {
  index: BlockIndex;
  block(number: number): Promise<Buffer>;
  blocksFrom(first: number): AsyncGenerator<Buffer>;
}

export async function openBlockFile(stored: StoredBytes): Promise<BlockFile> {
  const tailBytes = Math.min(stored.size, 64 << 10);
  const tail = await stored.read(stored.size - tailBytes, tailBytes);
  if (tail.subarray(-4).toString() !== MARK) throw new Error("A stored artifact is damaged: its index is missing.");
  const length = tail.readUInt32BE(tail.length - TRAILER_BYTES);
  const json =
    length + TRAILER_BYTES <= tail.length
      ? tail.subarray(-length - TRAILER_BYTES, -TRAILER_BYTES)
      : await stored.read(stored.size - length - TRAILER_BYTES, length);
  const index: BlockIndex = JSON.parse(json.toString());
  const offsets = [0];
  for (const [size] of index.blocks) offsets.push((offsets.at(-1) ?? 0) + size);

  async function block(number: number): Promise<Buffer> {
    const [from = 0, to = 0] = offsets.slice(number, number + 2);
    const packed = tailBytes === stored.size ? tail.subarray(from, to) : await stored.read(from, to - from);
    return decompress(packed, { chunkSize: Math.min(BLOCK_BYTES, index.bytes) + 64 });
  }

  async function* blocksFrom(first: number): AsyncGenerator<Buffer> {
    // The next block is unpacked on another thread while the caller works on this one.
    const fetch = (number: number): Promise<Buffer> | null => {
      const fetched = number < index.blocks.length ? block(number) : null;
      fetched?.catch(() => {});
      return fetched;
    };
    for (let [number, next] = [first, fetch(first)]; next; ) {
      const current = await next;
      next = fetch(++number);
      yield current;
    }
  }

  return { index, block, blocksFrom };
}
