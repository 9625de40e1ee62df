/** Where a value ends, so that masking it leaves the syntax around it whole. */
import { isEscaped } from "./escapes";
import { endOf, type Span, stickyAt } from "./rule";

const PLACEHOLDER =
  /^(?:null|none|nil|true|false|empty|undefined|n\/a|<[\w ]+>|&lt;[\w ]+&gt;|\[redacted\]|x-oauth-basic|redacted_[0-9a-f]{8}|\*+|x{3,}|\\?\$[{(]?\w+[})]?|\$?\{\{.*|\.{3}|)$/i;

/** The span, unless it is empty or only stands in for a secret. */
export function secretIn(text: string, from: number, to: number): Span[] {
  return PLACEHOLDER.test(text.slice(from, to)) ? [] : [[from, to]];
}

/** CSV doubles a quote that is inside a cell. */
const OPENING = /(""(?=\w)|["'])?(?:(?:bearer|basic|token)(?: +|%20))?/iy;
const BARE = /(?:[^\s"'\\,;&)}\]<>]|\\(?![bfnrtux])\w){0,4096}/y;
const MOST_SECRET_LENGTH = 4096;
/** What follows a quote that ends a JSON string or an XML attribute. Masking past one would break the file. */
const AFTER_DOUBLE = String.raw`\s{0,200}(?:[}\]]|[,:]\s{0,200}(?:\\{0,15}"|[{[\d-]|true|false|null|$)|/?>|[\w:-]{1,40}="|$)`;
const AFTER_SINGLE = String.raw`\s{1,200}[\w:-]{1,40}='|\s?/?>(?:[<\s]|$)`;
const STRING_END = new RegExp(`"(?=${AFTER_DOUBLE})|'(?=${AFTER_SINGLE})`, "my");
const ELEMENT_END = /<\/[\w:.-]{1,80}>|\]\]>/;

/** Where a quoted value ends, or null if its line, string or element ends first. */
function closingQuote(text: string, from: number, quote: string): number | null {
  const ahead = text.slice(from, from + MOST_SECRET_LENGTH);
  let length = ahead.indexOf(quote);
  while (length > 0 && isEscaped(ahead, length)) length = ahead.indexOf(quote, length + 1);
  if (length < 0) return null;
  const value = ahead.slice(0, length);
  if (/[\r\n]/.test(value) || ELEMENT_END.test(value)) return null;
  const leavesString =
    quote === "'" && [...value.matchAll(/"/g)].some(({ index }) => stickyAt(STRING_END, text, from + index));
  return leavesString ? null : from + length;
}

/**
 * The value that begins at a position, less its quotes and any scheme word. After a name that ends in `keyQuote`,
 * the same quote surely opens a value, and a bare value is JSON's own: a number, a list or null.
 */
export function valueAt(text: string, at: number, keyQuote = ""): Span[] {
  const [opening = "", quote] = stickyAt(OPENING, text, at) ?? [];
  if (keyQuote && !quote) return [];
  if (quote && quote !== keyQuote && stickyAt(STRING_END, text, at)) return [];
  const from = at + opening.length;
  const closing = quote ? closingQuote(text, from, quote) : null;
  const isNextKey = quote === '"' && closing !== null && text[closing + 1] === ":";
  return isNextKey ? [] : secretIn(text, from, closing ?? from + (stickyAt(BARE, text, from)?.[0].length ?? 0));
}

function listedValues(text: string, opening: number): Span[] {
  const spans: Span[] = [];
  let gap = stickyAt(/\[\s{0,200}(?=["'])/y, text, opening);
  while (gap && spans.length < 20) {
    const [span] = valueAt(text, endOf(gap));
    if (span) spans.push(span);
    gap = span ? stickyAt(/["'],\s{0,200}(?=["'])/y, text, span[1]) : null;
  }
  return spans;
}

/** YAML's `key: |`, and the lines under it that are indented further than the key. */
const BLOCK = /(?<=^([ -]{0,200})[\w."'-]{1,80}: {1,200})[|>][+\d-]{0,2}(?= {0,200}\r?$)/my;
const BLOCK_LINE = / *\r?\n( +)([^\r\n]{0,4096})/y;

function blockValue(text: string, header: RegExpExecArray): Span[] {
  const spans: Span[] = [];
  let line = stickyAt(BLOCK_LINE, text, endOf(header));
  while (line && (line[1] ?? "").length > (header[1] ?? "").length && endOf(line) - header.index < 8192) {
    const content = line[2] ?? "";
    const from = endOf(line) - content.length;
    spans.push(...secretIn(text, from, from + (content.split(ELEMENT_END, 1)[0] ?? "").length));
    line = stickyAt(BLOCK_LINE, text, endOf(line));
  }
  return spans;
}

/** With a line to itself, as in YAML or `kubectl describe`, a value may hold punctuation, and as a `value` spaces too. */
const WHOLE_LINE =
  /(?:(?<=^[ -]{0,200}value: {1,200})[^\s"'<>&](?:(?! #)[^\r\n"<>]){0,4096}|(?<=^[ \t-]{0,200}[\w.-]{1,80}:[ \t]{1,200})[^\s"'<>&][^\s"<>]{0,4096})(?<![\s,;'}\]\\])(?=[ \t]{0,200}(?: #.*)?\r?$)/my;
/** A nested mapping, a tag or anchor of YAML's, or the size that `kubectl describe` gives in place of a secret. */
const NO_SCALAR = /(?<=:[ \t]{0,200})(?:\{(?:[\s}"']|[\w.-]{1,80}:)|!!?\w+ |\d+ bytes\b)/y;

/** The value, list or block that follows a name and its sign. */
export function assignedAt(text: string, at: number, keyQuote = ""): Span[] {
  if (text[at] === "[") return listedValues(text, at);
  const block = stickyAt(BLOCK, text, at);
  if (block) return blockValue(text, block);
  if (stickyAt(NO_SCALAR, text, at)) return [];
  const spans = valueAt(text, at, keyQuote);
  const line = spans[0] ? stickyAt(WHOLE_LINE, text, at) : null;
  return spans[0] && line ? secretIn(text, spans[0][0], endOf(line)) : spans;
}

/** Between a flag and its value: in a command that a console may have wrapped, or in a JSON, Python or YAML list. */
export const FLAG_GAP = String.raw`(?:["'](?:,|,?\s{1,200}(?:- +)?)(?=["'])|\s{1,200}(?:\\\r?\n\s{0,200}|- +)?(?![\s-]))`;
