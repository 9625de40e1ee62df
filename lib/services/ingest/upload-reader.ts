/** Staging a large file takes half as long as reading it. Where a core is free, the two are done at once. */
import { MessageChannel } from "node:worker_threads";
import { maxBy } from "es-toolkit";
import { hasSpareCore, inWorker, startThreads, type TaskSize } from "@/lib/services/worker/pool";
import { readSettings } from "@/lib/store/settings/settings";
import type { Held } from "./from-disk";
import type { ReadRequest, ReadUpload } from "./read-upload";
import type { ReceivedPart } from "./stage";

/** A smaller file is staged in less time than a second thread takes to start. */
const LEAST_BYTES = 20e6;

export interface UploadReader {
  hasBegun: boolean;
  read(request: ReadRequest): Promise<ReadUpload>;
  /** Ends whatever was begun and not asked for. */
  stop(): void;
}

export const sizeOf = (files: (Held | undefined)[]): TaskSize =>
  files.every((file) => file instanceof Uint8Array) ? "small" : "any";

/** Both threads can start while the body is on its way. */
export function expectUpload(bytes: number): void {
  if (bytes >= LEAST_BYTES && hasSpareCore()) startThreads(2);
}

export async function beginReading(parts: ReceivedPart[]): Promise<UploadReader> {
  const read: UploadReader["read"] = (request) =>
    inWorker("readUpload", request, { size: sizeOf(request.files.map(({ asSent }) => asSent)) });
  const later: UploadReader = { hasBegun: false, read, stop() {} };
  const { name = "", bytes = 0, file } = maxBy(parts, (part) => part.bytes) ?? {};
  if (typeof file !== "string" || bytes < LEAST_BYTES) return later;
  const patterns = (await readSettings()).logPatterns;
  // Its thread waits for the staging, so there must be another for that.
  if (!hasSpareCore()) return later;

  const [{ port1, port2: port }, unwanted] = [new MessageChannel(), new AbortController()];
  const sent = { path: name, bytes, asSent: file };
  const begun = inWorker(
    "readUploadEarly",
    { sent, patterns, port },
    { signal: unwanted.signal, transferList: [port] },
  );
  begun.catch(() => {});
  let isAsked = false;
  return {
    hasBegun: true,
    read(request) {
      if (isAsked) return read(request);
      isAsked = true;
      port1.postMessage(request);
      return begun;
    },
    stop() {
      if (!isAsked) unwanted.abort();
      port1.close();
    },
  };
}
