// Runs 7-Zip, built as WebAssembly, on compressed streams. It cannot be paused, so it has a thread that can block.
// It is given no folder of ours: all that it can reach is its standard input and output.
import { readSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import sevenZip from "7z-wasm";

/** @typedef {{ type: string, descriptor: number, unread: Int32Array }} Job `unread` counts the chunks on their way. */
/** @typedef {{ chunk: Uint8Array, packedBytes: number, memoryBytes: number } | { damage: string | null }} Report */
/** @typedef {(stream: unknown, heap: Int8Array, at: number, length: number) => number} Transfer */

const MOST_UNREAD = 8;
const READ_BYTES = 16 << 10;

const report = (/** @type {Report} */ message) => parentPort?.postMessage(message);

/**
 * Reads from the job's file, and writes to the thread that sent the job, no faster than that takes the chunks.
 * @param {Job} job
 * @returns {{ read: Transfer, write: Transfer }}
 */
function deviceFor({ descriptor, unread }) {
  const total = { packed: 0, unpacked: 0 };
  return {
    read(_stream, heap, at, length) {
      const read = readSync(descriptor, heap, at, Math.min(length, READ_BYTES), total.packed);
      total.packed += read;
      return read;
    },
    write(_stream, heap, at, length) {
      total.unpacked += length;
      Atomics.add(unread, 0, 1);
      report({
        chunk: new Uint8Array(heap.buffer, at, length).slice(),
        packedBytes: total.packed,
        // A window takes memory only as far as it has been filled.
        memoryBytes: Math.min(heap.length, total.unpacked),
      });
      while (Atomics.load(unread, 0) === MOST_UNREAD) Atomics.wait(unread, 0, MOST_UNREAD);
      return length;
    },
  };
}

parentPort?.on("message", async (/** @type {Job} */ job) => {
  let complaint = "";
  const { FS, callMain } = await sevenZip({
    printErr(line) {
      complaint += `${line}\n`;
    },
  });
  // The library's own standard streams take a call for each byte. A file that is opened takes the lowest free number.
  const device = FS.makedev(100, 0);
  FS.registerDevice(device, deviceFor(job));
  FS.mkdev("/dev/job", 0o666, device);
  for (const [number, flags] of ["r", "w"].entries()) {
    FS.close(Reflect.get(FS, "streams")[number]);
    FS.open("/dev/job", flags);
  }
  process.exitCode = undefined;
  callMain(["e", `-t${job.type}`, "-si", "-so"]);
  report({ damage: process.exitCode === 0 ? null : complaint });
});
