import { findSecrets, MASK, replaceSpans } from "@/lib/domain/secrets";
import { detectEncoding, type Encoding } from "@/lib/util/encoding";

/** A secret and the words that name it lie within this many characters, so windows overlap by as much. */
export const SECRET_REACH = 16 << 10;
export const WINDOW = 1 << 19;

/** Each code unit becomes one character and back again, so bytes that are not valid text come through unchanged. */
function codec(encoding: Encoding): { unit: number; decode(bytes: Buffer): string; encode(text: string): Buffer } {
  if (encoding === "utf-8")
    return { unit: 1, decode: (bytes) => bytes.toString("latin1"), encode: (text) => Buffer.from(text, "latin1") };
  const ordered = (bytes: Buffer): Buffer => (encoding === "utf-16be" ? Buffer.from(bytes).swap16() : bytes);
  return {
    unit: 2,
    decode: (bytes) => ordered(bytes).toString("utf16le"),
    encode: (text) => ordered(Buffer.from(text, "utf16le")),
  };
}

/** An angle bracket would break an XML report. */
export const maskFor = (start: string): string => (/^\W{0,40}<[?a-z]/i.test(start) ? "[redacted]" : MASK);

/** Masks secrets in a stream. `onPiece` sees each piece as it came, and how many secrets it held, before it is given out. */
export async function* maskSecrets(
  chunks: AsyncIterable<Buffer>,
  onPiece: (original: Buffer, masked: number) => void,
): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  /** How many code units at the start of what is held were already given out, and remain as context. */
  let given = 0;
  let style: (ReturnType<typeof codec> & { mask: string }) | undefined;

  function release(last: boolean): Buffer {
    const bytes = held.length === 1 && held[0] ? held[0] : Buffer.concat(held);
    if (!style) {
      const chosen = codec(detectEncoding(bytes));
      style = {
        ...chosen,
        mask: maskFor(chosen.decode(bytes.subarray(0, Math.min(96, bytes.length - (bytes.length % 2))))),
      };
    }
    const { unit, decode, encode, mask } = style;
    const text = decode(bytes.subarray(0, bytes.length - (bytes.length % unit)));
    const safe = last ? text.length : text.length - SECRET_REACH;
    const spans = findSecrets(text).filter(([from]) => from >= given && from < safe);
    const cut = Math.max(safe, spans.at(-1)?.[1] ?? 0);
    const original = bytes.subarray(given * unit, last ? bytes.length : cut * unit);
    const piece =
      spans.length === 0
        ? original
        : Buffer.concat([
            encode(replaceSpans(text, spans, mask, given, cut)),
            last ? bytes.subarray(text.length * unit) : Buffer.alloc(0),
          ]);
    const context = Math.max(0, cut - SECRET_REACH);
    held = [bytes.subarray(context * unit)];
    [size, given] = [bytes.length - context * unit, cut - context];
    onPiece(original, spans.length);
    return piece;
  }

  for await (const chunk of chunks) {
    held.push(chunk);
    size += chunk.length;
    if (size >= WINDOW) yield release(false);
  }
  yield release(true);
}
