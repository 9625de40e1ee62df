/** How JSON, Python, URLs and XML write one character as several. */
import { endOf, type Span, stickyAt } from "./rule";

const HEX = "[0-9a-fA-F]";
const ESCAPE = String.raw`\\(?:[bfnrt"'/\\]|u${HEX}{4}|x${HEX}{2})|%${HEX}{2}|&(?:quot|apos|amp|lt|gt|#\d{1,4}|#x${HEX}{1,4});`;
export const ESCAPES = new RegExp(ESCAPE, "g");
const ESCAPE_HERE = new RegExp(ESCAPE, "y");

/** For a trigger. The `n` of `\n` and the `m` of a colour are letters, and yet no part of the word after them. */
export const WORD_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[bfnrt]|\\u${HEX}{4}|(?:\\x|%)${HEX}{2}|\[[\d;]{0,20}m)`;

const NAMED: Record<string, string> = {
  "\\b": "\b",
  "\\f": "\f",
  "\\n": "\n",
  "\\r": "\r",
  "\\t": "\t",
  "&quot;": '"',
  "&apos;": "'",
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
};

function characterOf(escaped: string): string {
  if (escaped.length === 2) return escaped.charAt(1);
  return String.fromCharCode(Number.parseInt(escaped.replace(/^\W+[ux]?/, ""), /^&#\d/.test(escaped) ? 10 : 16));
}

/** Undoes one level of escaping. Each escape becomes one character. */
export function unescaped(text: string): string {
  return text.replace(ESCAPES, (escaped) => NAMED[escaped] ?? characterOf(escaped));
}

/** Where a word that seems to begin at a position does begin, since it may have taken in the end of an escape. */
export function pastEscape(text: string, at: number): number {
  const escaped = at > 0 ? stickyAt(ESCAPE_HERE, text, at - 1) : null;
  return escaped ? endOf(escaped) : at;
}

export function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === "\\") start--;
  return (at - start) % 2 === 1;
}

const REST_OF_STRING = /[^"\\\n]*(?:\\.[^"\\\n]*)*/y;

/** The part of a line around a position that holds no bare double quote: in JSON or XML, one string's content. */
export function stringAround(text: string, at: number, earliest: number): Span {
  let from = at;
  for (; from > earliest; from--) {
    const before = text[from - 1];
    if (before === "\n" || (before === '"' && !isEscaped(text, from - 1))) break;
  }
  return [from, from + (stickyAt(REST_OF_STRING, text, from)?.[0].length ?? 0)];
}
