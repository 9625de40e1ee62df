import { describeLimit, limitOf } from "@/lib/domain/api/limits";
import { DamagedFile, type Source } from "@/lib/formats/format";
import { createDecoder, detectEncoding, stripTerminalCodes } from "@/lib/util/encoding";
import { everyLineIsPrefixed, withoutPrefix, withoutPrefixes } from "./line-prefix";

export type OpenBytes = () => AsyncIterable<Buffer> | Iterable<Buffer>;

/** Text of this size stays in the processor's cache while it is searched, and is cheap for the garbage collector. */
const PIECE_BYTES = 96 << 10;
const LONGEST_PIECE = 4 << 20;
const HEAD_LENGTH = 256 << 10;

/** Text that was copied from a web page has spaces that do not break. */
export const plain = (text: string): string => stripTerminalCodes(text).replaceAll("\u00a0", " ");

/** Cuts after a line feed where there is one, so that the text of a piece need not be joined to the next one's. */
function* smallPieces(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; ) {
    const most = bytes.subarray(at, at + PIECE_BYTES);
    const piece = most.subarray(0, most.lastIndexOf(10) + 1 || most.length);
    yield piece;
    at += piece.length;
  }
}

async function* decode(open: OpenBytes): AsyncGenerator<string> {
  let decoder: ((bytes: Buffer) => string) | undefined;
  let carried = "";
  for await (const chunk of open())
    for (const bytes of smallPieces(chunk)) {
      const first = !decoder;
      decoder ??= createDecoder(detectEncoding(chunk));
      const decoded = first ? decoder(bytes).replace(/^\ufeff/, "") : decoder(bytes);
      const feed = decoded.lastIndexOf("\n") + 1;
      const cut = feed || (carried.length > LONGEST_PIECE ? decoded.length : 0);
      if (cut > 0) {
        yield plain(carried + decoded.slice(0, cut));
        carried = "";
      }
      carried += decoded.slice(cut);
    }
  if (carried) yield plain(carried);
}

export async function openSource(path: string, bytes: number, open: OpenBytes): Promise<Source> {
  let first = "";
  let whole = true;
  for await (const chunk of decode(open)) {
    whole = first.length < HEAD_LENGTH;
    if (!whole) break;
    first += chunk;
  }
  const prefixed = everyLineIsPrefixed(first);
  const bare = (text: string): string => (prefixed ? withoutPrefixes(text) : text);
  const chunks = (): AsyncIterable<string> | Iterable<string> => (whole ? [first] : decode(open));
  return {
    path,
    bytes,
    head: bare(first.slice(0, HEAD_LENGTH)),
    chunks,
    raw: open,
    async text() {
      if (bytes > limitOf("documentBytes")) throw new DamagedFile(`it is past ${describeLimit("documentBytes")}`);
      let text = "";
      for await (const chunk of chunks()) text += chunk;
      return bare(text);
    },
  };
}

/** The pieces of a document, less any time stamp that CI put before every line. */
export async function* bareChunks(source: Source): AsyncGenerator<string> {
  let prefixed: boolean | undefined;
  for await (const chunk of source.chunks()) {
    prefixed ??= everyLineIsPrefixed(chunk);
    yield prefixed ? withoutPrefixes(chunk) : chunk;
  }
}

/** Zeros alone do not count: a crash on a network file system leaves runs of them in a log. */
export function isBinary({ head }: Source): boolean {
  const sample = head.replaceAll("\0", "").slice(0, 4096);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what is counted
  const odd = sample.match(/[\x01-\x06\x0e-\x1a\ufffd]/g)?.length ?? 0;
  return head.length > 0 && (sample.length === 0 || odd > Math.max(2, sample.length * 0.1));
}

const LONGEST_LINE = 64 << 20;

type Visit = (text: string, number: number) => void;

/** Calls back with each line that is not blank, for formats with a record to a line. */
export function lineSplitter(visit: Visit): { add(chunk: string): void; end(): void } {
  let [number, carried] = [0, ""];
  const emit = (line: string): void => {
    number++;
    for (const part of line.includes("\r") ? line.split("\r") : [line]) {
      const text = part[0] === "{" ? part : withoutPrefix(part).trim();
      if (text) visit(text, number);
    }
  };
  return {
    add(chunk) {
      const lines = chunk.split("\n");
      lines[0] = carried + lines[0];
      carried = (lines.pop() ?? "").slice(0, LONGEST_LINE);
      for (const line of lines) emit(line);
    },
    end: () => emit(carried),
  };
}

export async function forEachLine(source: Source, visit: Visit): Promise<void> {
  const lines = lineSplitter(visit);
  for await (const chunk of source.chunks()) lines.add(chunk);
  lines.end();
}
