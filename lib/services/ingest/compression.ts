/** One file's bytes out of gzip, zstd, xz or bzip2. Streams that follow one another are read as one. */
import { on } from "node:events";
import { createReadStream } from "node:fs";
import fs from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { constants } from "node:zlib";
import { checkLimit } from "@/lib/domain/limits";
import { isProblem, messageOf, Problem } from "@/lib/domain/problem";
import { type Compression, gunzipped } from "./archives";
import type { Job, Report } from "./seven-zip-thread.mjs";

/** Hears how much of the compressed file has been read so far. */
type OnRead = (packedBytes: number) => void;

const GZIP_READ_BYTES = 64 << 10;
/** Only stopping a thread frees its memory at once. */
const MOST_SPARE_BYTES = 4 << 20;

/** A fault of the server or a refusal, as against damage to what was sent. */
export function isSystemFault(error: unknown): boolean {
  return isProblem(error) || (error instanceof Error && "syscall" in error);
}

async function* throughZlib(file: string, onRead?: OnRead, finishFlush?: number): AsyncGenerator<Buffer, void> {
  const packed = createReadStream(file, { highWaterMark: GZIP_READ_BYTES });
  try {
    for await (const chunk of gunzipped(packed, { finishFlush })) {
      onRead?.(packed.bytesRead);
      yield chunk;
    }
  } finally {
    packed.destroy();
  }
}

const CAUSES: [RegExp, string][] = [
  [/Unexpected end/, "ends too soon"],
  [/CRC/, "fails its checksum"],
  [/data after the end/, "is followed by something else"],
  [/allocate/, "has a window that is too large to hold, so compress it with a smaller one"],
];

function causeOf(complaint: string): string {
  return CAUSES.find(([words]) => words.test(complaint))?.[1] ?? "is damaged";
}

async function* reportsOf(thread: Worker): AsyncGenerator<Report> {
  try {
    for await (const [report] of on(thread, "message")) yield report;
  } catch (error) {
    throw new Problem(500, `The server could not run its decompressor: ${messageOf(error)}. Nothing was stored.`);
  }
}

/** Starting a thread takes several times as long as a small file does, so one is kept for an upload's next file. */
const spareThreads: Worker[] = [];

export async function stopSpareThreads(): Promise<void> {
  await Promise.all(spareThreads.splice(0).map((thread) => thread.terminate()));
}

async function* throughSevenZip(type: Compression, file: string, onRead?: OnRead): AsyncGenerator<Buffer, void> {
  const handle = await fs.open(file);
  const job: Job = { type, descriptor: handle.fd, unread: new Int32Array(new SharedArrayBuffer(4)) };
  const thread = spareThreads.pop() ?? new Worker(new URL("./seven-zip-thread.mjs", import.meta.url));
  let [isDone, memoryBytes] = [false, 0];
  try {
    thread.postMessage(job);
    for await (const report of reportsOf(thread)) {
      if ("damage" in report) {
        isDone = true;
        if (report.damage === null) return;
        throw new Error(`its ${type} data ${causeOf(report.damage)}`);
      }
      memoryBytes = report.memoryBytes;
      checkLimit("readerBytes", memoryBytes);
      onRead?.(report.packedBytes);
      Atomics.sub(job.unread, 0, 1);
      Atomics.notify(job.unread, 0);
      yield Buffer.from(report.chunk.buffer);
    }
  } finally {
    if (isDone && memoryBytes < MOST_SPARE_BYTES) spareThreads.push(thread);
    else await thread.terminate();
    await handle.close();
  }
}

/** Throws where the file is damaged or ends too soon. A reader that stops early must `return` it. */
export function decompressed(compression: Compression, file: string, onRead?: OnRead): AsyncGenerator<Buffer, void> {
  return compression === "gzip" ? throughZlib(file, onRead) : throughSevenZip(compression, file, onRead);
}

/** As much of a damaged file as can be unpacked. Secrets cannot be masked in it while it is compressed. */
export async function* salvaged(compression: Compression, file: string): AsyncGenerator<Buffer> {
  try {
    // Otherwise zlib would drop the last of what it had unpacked.
    yield* compression === "gzip"
      ? throughZlib(file, undefined, constants.Z_SYNC_FLUSH)
      : decompressed(compression, file);
  } catch (error) {
    if (isSystemFault(error)) throw error;
  }
}
