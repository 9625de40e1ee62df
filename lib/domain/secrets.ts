import { cueFinder, type OpenedCue } from "./cue-finder";
import { stripTerminalCodes, TERMINAL_CODES } from "./encoding";

export const MASK = "<redacted>";

/** Where a secret lies in a text: from, and up to but not including. */
export type Span = [from: number, to: number];

/** Each rule has a cheap cue, and looks closely only around it. Nothing here can backtrack far. */
interface Rule extends OpenedCue {
  find: (text: string, cue: RegExpExecArray) => Span[];
}

const NOT_SECRET = /^(?:null|none|true|false|empty|undefined|n\/a|<redacted>|<[\w ]+>|\*+|x{3,}|\$\{?\w+\}?|\.{3})$/i;
const VALUE = /(\\?["']|&quot;|&apos;)?((?:bearer|basic|token) +)?/iy;
const BARE_END = /[\s"'\\,;&)}\]<>]|$/g;
/** A quote that ends the JSON string or XML attribute around a name. Masking past it would break the file. */
const ENCLOSING_END =
  /(?<!\\)(?:\\\\)*"(?=\s{0,200}(?:[}\]]|[,:]\s{0,200}(?:["{[\d-]|true|false|null|$)|\/?>|[\w:-]{1,40}="|$))/;
const MOST_SECRET_LENGTH = 4096;

function stickyAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The value that begins at a position, less its quotes and any scheme word. */
function valueAt(text: string, at: number, { quotedOnly = false, afterJsonKey = false, leastLength = 1 } = {}): Span[] {
  const [opening = "", quote] = stickyAt(VALUE, text, at) ?? [];
  if (quotedOnly && !quote) return [];
  const from = at + opening.length;
  const line = text.slice(from, from + MOST_SECRET_LENGTH).split(/[\r\n]/, 1)[0] ?? "";
  if (quote === '"' && !afterJsonKey && `"${line}`.search(ENCLOSING_END) === 0) return [];
  const rest = quote === '"' ? line : (line.split(ENCLOSING_END, 1)[0] ?? "");
  let closing = quote ? rest.indexOf(quote) : -1;
  while (
    quote?.length === 1 &&
    closing > 0 &&
    /(?<!\\)(?:\\\\)*\\$/.test(rest.slice(Math.max(0, closing - 16), closing))
  )
    closing = rest.indexOf(quote, closing + 1);
  const isNextKey = quote === '"' && closing >= 0 && rest[closing + 1] === ":";
  if (isNextKey) return [];
  const value = rest.slice(0, closing >= 0 ? closing : stickyAt(BARE_END, rest, 0)?.index);
  return value.length < leastLength || NOT_SECRET.test(value) || value.startsWith("&lt;redacted")
    ? []
    : [[from, from + value.length]];
}

const SECRET_NAME =
  /(?:api[_-]?keys?|(?:secret|access|private|subscription|auth|license)[_-]?key|secret|passw(?:or)?d|authorization|cookie|credentials?)$/i;
const TOKEN_NAME =
  /^(?:.*[_-])?(?:hf|hub|auth|access|api|bearer|github|gitlab|gh|job|refresh|session|security|private|ngc|stressboard)[_-]?token$/i;
const MODEL_TOKEN = /(?:^|_)(?:EOS|BOS|PAD|UNK|SEP|MASK|STOP|PER|FIRST|OUTPUT|INPUT)_TOKEN$/;
const NAME_BEFORE = /[\w-]{0,80}$/;
const ASSIGNMENT = /(\\?["']|&quot;)?[ \t]*([:=])[ \t]*/y;
/** A console wraps a long command, so a flag's value may be on the next line. */
const FLAG_GAP = /["']?,?\s{1,200}(?!-)/y;
const PAIR_GAP = /",\s{0,200}(?=")/y;

function listedValues(text: string, opening: number): Span[] {
  const spans: Span[] = [];
  let gap = stickyAt(/\[\s{0,200}/y, text, opening);
  while (gap && spans.length < 20) {
    const [span] = valueAt(text, gap.index + gap[0].length, { quotedOnly: true });
    if (span) spans.push(span);
    gap = span ? stickyAt(/\\?["'],\s{0,200}/y, text, span[1]) : null;
  }
  return spans;
}

function namedSecret(text: string, cue: RegExpExecArray): Span[] {
  const end = cue.index + cue[0].length;
  const name = NAME_BEFORE.exec(text.slice(Math.max(0, end - 80), end))?.[0] ?? "";
  const bareToken = /^(?:--)?token$/i.test(name);
  const variable = /^[A-Z0-9_]+_TOKEN$/.test(name) && !MODEL_TOKEN.test(name);
  if (!SECRET_NAME.test(name) && !TOKEN_NAME.test(name) && !bareToken && !variable) return [];
  const assignment = stickyAt(ASSIGNMENT, text, end);
  if (assignment) {
    const at = end + assignment[0].length;
    // After a quoted key, a bare value is JSON's own: a number, a list or null. Masking it would break the file.
    const spans = valueAt(text, at, {
      quotedOnly: Boolean(assignment[1]),
      afterJsonKey: assignment[1] === '"',
      leastLength: bareToken ? 6 : 1,
    });
    if (text[at] === "[") return listedValues(text, at);
    // Servers count tokens: "token: 22848" and "per token: 12.5ms" are measurements.
    return spans.filter((span) => !(bareToken && /^[\d.]+[a-z/]{0,5}$|^<|^[{(]/i.test(text.slice(...span))));
  }
  const gap = name.startsWith("--")
    ? stickyAt(FLAG_GAP, text, end)
    : name.includes("-") || /^authorization$/i.test(name)
      ? stickyAt(PAIR_GAP, text, end)
      : null;
  return gap ? valueAt(text, end + gap[0].length, { quotedOnly: gap[0].startsWith('"') && gap[0].includes(",") }) : [];
}

const HARMLESS_HEADER = /^(?:content-type|accept(?:-\w+)?|user-agent|host|connection|x-request-id|x-correlation-id)$/i;

/** Any header may carry a key, whatever its name. */
function headerBlock(text: string, cue: RegExpExecArray): Span[] {
  const from = cue.index + cue[0].length - 1;
  const window = text.slice(from, from + 8192);
  const spans: Span[] = [];
  let [depth, name, end]: [number, string | null, number] = [0, null, 0];
  for (const part of window.matchAll(/"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[[\]{}()]|,/g)) {
    const [token] = part;
    // Anything else between two parts shows that the block was cut off, and what follows is no header.
    if (!/^[\s:]*(?:None|null|[\d.]+|b)?\s*$/.test(window.slice(end, part.index).trim())) break;
    end = part.index + token.length;
    if (/^["']/.test(token)) {
      const at = from + part.index;
      if (name !== null && !HARMLESS_HEADER.test(name)) spans.push(...valueAt(text, at));
      name = name === null ? token.slice(1, -1) : null;
    } else if (token === ",") name = depth === 1 ? null : name;
    else depth += "[{(".includes(token) ? 1 : -1;
    if (depth === 0) break;
  }
  return spans;
}

function headerFlag(text: string, cue: RegExpExecArray): Span[] {
  const header = /\s{0,200}(?:\\?["'])?([\w-]{1,80})[:=] ?/y;
  const spans: Span[] = [];
  for (
    let at = cue.index + cue[0].length, found = stickyAt(header, text, at);
    found;
    found = stickyAt(header, text, at)
  ) {
    const start = at + found[0].length;
    if (/^https?$/.test(found[1] ?? "") || (cue[0].trim() === "-H" && !/["']/.test(found[0]))) break;
    if (!HARMLESS_HEADER.test(found[1] ?? "")) spans.push(...valueAt(text, start));
    const closing = /["']/.test(found[0]) ? stickyAt(/[^"'\n]{0,4096}["']/y, text, start) : null;
    if (!closing) break;
    at = start + closing[0].length;
  }
  return spans;
}

function urlPassword(text: string, cue: RegExpExecArray): Span[] {
  const from = cue.index + 3 + (cue[1] ?? "").length + 1;
  const span: Span = [from, from + (cue[2] ?? "").length];
  return NOT_SECRET.test(text.slice(...span)) ? [] : [span];
}

function privateKey(text: string, cue: RegExpExecArray): Span[] {
  const from = cue.index + cue[0].length;
  const body = text.slice(from, from + 8192).split("-----END")[0] ?? "";
  return [...body.matchAll(/(?<!\\)[A-Za-z0-9+/=]{16,}/g)].map((part) => [
    from + part.index,
    from + part.index + part[0].length,
  ]);
}

const wholeCue = (_text: string, cue: RegExpExecArray): Span[] => [
  [cue.index + (cue[1] ?? "").length, cue.index + cue[0].length],
];

const RULES: Rule[] = [
  // The look-ahead and look-behind keep metric names such as time_to_first_token off the slow path.
  {
    cue: /(?:keys?|secret|passw(?:or)?d|authorization|cookie|credentials?|token(?<!(?:first|second|output|#)_?token))(?=[\\"'&:= \t\r\n])/iy,
    openings: ["key", "sec", "pas", "aut", "coo", "cre", "tok"],
    find: namedSecret,
  },
  { cue: /headers["']?\s{0,4}[:=]\s{0,4}[[{]/y, openings: ["hea"], find: headerBlock },
  { cue: /(?:--headers?|(?<=\s)-H)[\s=]/y, openings: ["--h", "-H"], find: headerFlag },
  { cue: /:\/\/([^\s:/@"']{0,200}):([^\s/"'\\]{1,500})@/y, openings: ["://"], find: urlPassword },
  { cue: /(?<=----)-BEGIN [A-Z ]{0,20}PRIVATE KEY-----/y, openings: ["-BE"], find: privateKey },
  { cue: /(Bearer +)[\w.~+/=-]{12,4096}/y, openings: ["Bea"], find: wholeCue },
  {
    cue: /\b(?:hf_[A-Za-z0-9]{30,200}|sk-[\w-]{20,300}|nvapi-[\w-]{20,300}|gh[pousr]_\w{30,300}|github_pat_\w{30,300}|glpat-[\w-]{20,100}|xox[abpr]-[\w-]{20,200}|AKIA[0-9A-Z]{16}|sbt_[\w-]{40,100})/y,
    openings: ["hf_", "sk-", "nva", "gh", "git", "glp", "xox", "AKI", "sbt"],
    find: wholeCue,
  },
];

const cuesIn = cueFinder(RULES);

function findInPlainText(text: string): Span[] {
  const spans = cuesIn(text).flatMap(([{ find }, match]) => find(text, match));
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1]);
    else merged.push(span);
  }
  return merged;
}

/** In order and without overlaps. No span holds a line feed, so masking never moves a line. */
export function findSecrets(text: string): Span[] {
  // A console colours a name, its sign and its value apart, so secrets are sought with the colours out.
  const plain = stripTerminalCodes(text);
  const spans = findInPlainText(plain);
  if (plain.length === text.length || spans.length === 0) return spans;
  const codes = text.matchAll(TERMINAL_CODES);
  let [code, removed] = [codes.next().value, 0];
  const placeOf = (at: number): number => {
    for (; code && code.index <= at + removed; code = codes.next().value) removed += code[0].length;
    return at + removed;
  };
  return spans.map(([from, to]) => [placeOf(from), placeOf(to - 1) + 1]);
}

export function replaceSpans(text: string, spans: Span[], mask: string, from = 0, to = text.length): string {
  let [result, at] = ["", from];
  for (const [start, end] of spans) {
    result += text.slice(at, start) + mask;
    at = end;
  }
  return result + text.slice(at, to);
}

/** A field's value with secrets masked. Its name counts: `env.HF_TOKEN` is a secret whatever it holds. */
export function maskValue(name: string, value: string): string {
  const prefix = `"${name}":"`;
  const spans = findSecrets(`${prefix}${value}"`)
    .filter(([, to]) => to > prefix.length)
    .map(([from, to]): Span => [Math.max(0, from - prefix.length), to - prefix.length]);
  return replaceSpans(value, spans, MASK);
}
