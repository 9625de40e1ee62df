/** Any header may carry a key, whatever its name. */
import { WORD_START } from "./escapes";
import { endOf, type Rule, type Span, stickyAt } from "./rule";
import { valueAt } from "./values";

const HARMLESS = /^(?:content-type|accept(?:-\w+)?|user-agent|host|connection|x-request-id|x-correlation-id)$/i;
const BLOCK_OPENING = /["']?\s{0,4}[:=]\s{0,4}(?=[[{])/y;

function inBlock(text: string, from: number): Span[] {
  const window = text.slice(from, from + 8192);
  const spans: Span[] = [];
  let [depth, name, end]: [number, string | null, number] = [0, null, 0];
  for (const part of window.matchAll(/"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[[\]{}()]|,/g)) {
    const [token] = part;
    // Anything else between two parts shows that the block was cut off, and what follows is no header.
    if (!/^[\s:]*(?:None|null|[\d.]+|b)?\s*$/.test(window.slice(end, part.index).trim())) break;
    end = part.index + token.length;
    if (/^["']/.test(token)) {
      if (name !== null && !HARMLESS.test(name)) spans.push(...valueAt(text, from + part.index));
      name = name === null ? token.slice(1, -1) : null;
    } else if (token === ",") name = depth === 1 ? null : name;
    else depth += "[{(".includes(token) ? 1 : -1;
    if (depth === 0) break;
  }
  return spans;
}

export const headerBlocks: Rule = {
  trigger: /headers(?=["'\\&%\s:=])/y,
  openings: ["hea"],
  find(text, trigger) {
    const opening = stickyAt(BLOCK_OPENING, text, endOf(trigger));
    return opening ? inBlock(text, endOf(opening)) : [];
  },
};

const HEADER = /[\s=]\s{0,200}(["'])?([\w-]{1,80})[:=] ?/y;
const REST_OF_HEADER = /[^"'\n]{0,4096}["']/y;

export const headerFlags: Rule = {
  trigger: new RegExp(String.raw`(?:--headers?|${WORD_START}(?<!-)-H)(?=[\s=\\%])`, "y"),
  openings: ["--h", ...[..." \t\r\n=\\%"].map((next) => `-H${next}`)],
  find(text, trigger) {
    const spans: Span[] = [];
    for (let header = stickyAt(HEADER, text, endOf(trigger)); header; ) {
      const [, quote, name = ""] = header;
      if (/^https?$/.test(name) || (trigger[0] === "-H" && !quote)) break;
      if (!HARMLESS.test(name)) spans.push(...valueAt(text, endOf(header)));
      const rest = quote ? stickyAt(REST_OF_HEADER, text, endOf(header)) : null;
      header = rest && stickyAt(HEADER, text, endOf(rest));
    }
    return spans;
  },
};
