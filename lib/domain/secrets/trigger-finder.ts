/** A sticky pattern, and the one to three characters that each of its matches can begin with, in either case. */
export interface TriggerWithOpenings {
  trigger: RegExp;
  openings: string[];
}

const STRETCH = 32 << 10;
/** A stretch of text as each character's low byte. Bytes are much quicker to go through than a string. */
const bytes = Buffer.alloc(STRETCH + 4);
const pairs = new Uint16Array(bytes.buffer);

/** Two bytes, the same in either case. Other characters that this makes alike only cost a try. */
function pairAt(index: number): number {
  return (pairs[index] as number) & 0x5f5f;
}

/** Every pair that fits two characters, of which an absent one stands for any. */
function pairsLike(first: string | undefined, second: string | undefined): number[] {
  const codes = (character: string | undefined): number[] =>
    character ? [character.charCodeAt(0)] : Array.from({ length: 0x60 }, (_, code) => code);
  return codes(first).flatMap((one) =>
    codes(second).map((other) => {
      [bytes[0], bytes[1]] = [one, other];
      return pairAt(0);
    }),
  );
}

/**
 * An opening lies within two pairs, from the first byte or the second. So each trigger has two bits, which are set in the
 * low half for a pair that can come first, and in the high half for one that can follow.
 */
function tableOf(triggers: TriggerWithOpenings[]): Int32Array {
  if (triggers.length > 8) throw new Error("The table has room for eight triggers.");
  const table = new Int32Array(0x6000);
  const mark = (fitting: number[], bit: number): void => {
    for (const pair of fitting) table[pair] = (table[pair] as number) | (1 << bit);
  };
  for (const [index, { openings }] of triggers.entries())
    for (const opening of openings)
      for (const shift of [0, 1]) {
        mark(pairsLike(opening[-shift], opening[1 - shift]), 2 * index + shift);
        mark(pairsLike(opening[2 - shift], opening[3 - shift]), 2 * index + shift + 16);
      }
  return table;
}

/** The next pair at which an opening may begin, or `end`. Every stored byte passes here, so `pairAt` is written out. */
function nextOpening(table: Int32Array, from: number, end: number): number {
  const held = pairs;
  let first = table[pairAt(from)] as number;
  for (let at = from | 0; at < end; at = (at + 1) | 0) {
    const following = (table[(held[at + 1] as number) & 0x5f5f] as number) | 0;
    if ((first & (following >>> 16)) !== 0) return at;
    first = following;
  }
  return end;
}

/**
 * Finds what `matchAll` would find for each of up to eight triggers, in one pass over the text instead of one for each.
 * A trigger is tried only where one of its openings may stand.
 */
export function triggerFinder<T extends TriggerWithOpenings>(triggers: T[]): (text: string) => [T, RegExpExecArray][] {
  const table = tableOf(triggers);
  return (text) => {
    const found: [T, RegExpExecArray][] = [];
    const ends = triggers.map(() => 0);
    const tryAt = (place: number, index: number): void => {
      const each = triggers[index] as T;
      each.trigger.lastIndex = place;
      const match = place < (ends[index] as number) ? null : each.trigger.exec(text);
      if (!match) return;
      ends[index] = place + match[0].length;
      found.push([each, match]);
    };
    for (let start = 0; start < text.length; start += STRETCH) {
      const end = Math.min(STRETCH, bytes.write(text.slice(start, start + bytes.length), "latin1")) >> 1;
      for (let at = nextOpening(table, 0, end); at < end; at = nextOpening(table, at + 1, end)) {
        const bits = (table[pairAt(at)] as number) & ((table[pairAt(at + 1)] as number) >>> 16);
        for (let bit = 0; bits >> bit > 0; bit++) if ((bits >> bit) & 1) tryAt(start + 2 * at + (bit & 1), bit >> 1);
      }
    }
    return found;
  };
}
