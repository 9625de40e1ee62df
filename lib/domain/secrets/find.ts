import { stripTerminalCodes, TERMINAL_CODES } from "@/lib/util/encoding";
import { addresses, escapedAddresses } from "./addresses";
import { commands } from "./commands";
import { ESCAPES, stringAround, unescaped } from "./escapes";
import { headerBlocks, headerFlags } from "./headers";
import { namedSecrets } from "./named";
import type { Span } from "./rule";
import { announcedTokens, prefixedTokens } from "./tokens";
import { triggerFinder } from "./trigger-finder";

const triggersIn = triggerFinder([
  namedSecrets,
  headerBlocks,
  headerFlags,
  addresses,
  escapedAddresses,
  commands,
  prefixedTokens,
  announcedTokens,
]);

/** A URL in a command in JSON in JSON has three. */
const MOST_ESCAPE_LEVELS = 4;

function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1]);
    else result.push(span);
  }
  return result;
}

/** Takes ordered spans back to `text` from a copy in which each match of `replaced` became `width` characters. */
function placedIn(text: string, replaced: RegExp, width: number, spans: Span[]): Span[] {
  if (spans.length === 0) return spans;
  const matches = text.matchAll(replaced);
  let [match, shift] = [matches.next().value, 0];
  const placeOf = (at: number, margin: number): number => {
    for (; match && match.index - shift + margin <= at; match = matches.next().value) shift += match[0].length - width;
    return at + shift;
  };
  return spans.map(([from, to]) => [placeOf(from, width), placeOf(to, 1)]);
}

/**
 * A string that holds a trigger and an escape is searched again as the text that it stands for. What is found there lies
 * inside that string and splits no escape, so the file around it stays whole.
 */
function searchPlain(text: string, level: number): Span[] {
  const spans: Span[] = [];
  let searched = 0;
  for (const [rule, trigger] of triggersIn(text)) {
    spans.push(...rule.find(text, trigger));
    if (trigger.index < searched || level === MOST_ESCAPE_LEVELS) continue;
    const [from, to] = stringAround(text, trigger.index, searched);
    searched = to;
    const escaped = text.slice(from, to);
    const inner = unescaped(escaped);
    if (inner.length === escaped.length) continue;
    for (const [start, end] of placedIn(escaped, ESCAPES, 1, search(inner, level + 1)))
      spans.push([from + start, from + end]);
  }
  return merged(spans);
}

/** A console colours a name, its sign and its value apart, so secrets are sought with the colours out. */
function search(text: string, level: number): Span[] {
  const plain = stripTerminalCodes(text);
  const spans = searchPlain(plain, level);
  return plain.length === text.length ? spans : placedIn(text, TERMINAL_CODES, 0, spans);
}

/** In order and without overlaps. No span holds a line feed, so masking never moves a line. */
export function findSecrets(text: string): Span[] {
  return search(text, 0);
}
