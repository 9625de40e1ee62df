import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import tar from "tar-stream";
import type { Body } from "@/lib/cli/client";
import type { FieldEntries } from "@/lib/services/ingest/posted-fields";
import { type LocalFile, unreadable } from "./files";

export interface Part {
  name: string;
  content(): AsyncIterable<Buffer>;
}

export type OnRead = (bytes: number) => void;

/** A log that is still being written is sent as far as it went when it was listed, so that every try is the same. */
async function* contentOf({ file, bytes }: LocalFile, onRead: OnRead): AsyncGenerator<Buffer> {
  let read = 0;
  try {
    for await (const chunk of bytes > 0 ? createReadStream(file, { end: bytes - 1, highWaterMark: 1 << 20 }) : []) {
      read += chunk.length;
      onRead(chunk.length);
      yield chunk;
    }
  } catch (error) {
    throw unreadable(file, error);
  }
  if (read < bytes) throw unreadable(file, "it shrank while it was being sent");
}

async function* archiveOf(files: LocalFile[], onRead: OnRead): AsyncGenerator<Buffer> {
  const archive = tar.pack();
  // The fastest level, since a higher one would be slower than a cluster's network.
  const gzip = createGzip({ level: 1, chunkSize: 1 << 18 });
  const fill = async (): Promise<void> => {
    for (const file of files)
      await pipeline(contentOf(file, onRead), archive.entry({ name: file.name, size: file.bytes }));
    archive.finalize();
  };
  archive.on("error", () => {}).pipe(gzip);
  fill().catch((error: Error) => gzip.destroy(error));
  try {
    yield* gzip;
  } finally {
    archive.destroy();
  }
}

/** Folders go as one archive. A file named by itself goes as it is, since it may be an archive already. */
export function partsOf(files: LocalFile[], onRead: OnRead = () => {}): Part[] {
  const found = files.filter(({ named }) => !named);
  return [
    ...files.filter(({ named }) => named).map((file) => ({ name: file.name, content: () => contentOf(file, onRead) })),
    ...(found.length > 0 ? [{ name: "results.tar.gz", content: () => archiveOf(found, onRead) }] : []),
  ];
}

const quoted = (name: string): string => `"${name.replace(/[\r\n]/g, " ").replace(/["\\]/g, "\\$&")}"`;

/** Written here because FormData takes only content whose size is known beforehand. */
export function multipartOf(fields: FieldEntries, parts: Part[], onStart: () => void): Body {
  const boundary = `stressboard-${randomUUID()}`;
  const opening = (name: string, rest = ""): string =>
    `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${rest}\r\n\r\n`;
  return {
    type: `multipart/form-data; boundary=${boundary}`,
    async *content() {
      onStart();
      for (const [name, value] of fields) yield Buffer.from(`${opening(name)}${value}\r\n`);
      for (const { name, content } of parts) {
        yield Buffer.from(opening("file", `; filename=${quoted(name)}`));
        yield* content();
        yield Buffer.from("\r\n");
      }
      yield Buffer.from(`--${boundary}--\r\n`);
    },
  };
}
