const GRAM = 4;
const WINDOW = 32 << 10;

/** Any four bytes, as one of 32,768 slots. */
function slotOf(gram: number): number {
  return Math.imul(gram, 0x9e3779b1) >>> 17;
}

function nextTaken(bytes: DataView, taken: Uint8Array, from: number, last: number, step: number): number {
  let at = from;
  while (at <= last && taken[slotOf(bytes.getInt32(at, true))] === 0) at += step;
  return at;
}

/** A stretch of a text as each character's low byte. Bytes are several times quicker to go through than a string. */
class ByteWindow {
  private readonly buffer = Buffer.alloc(WINDOW);
  readonly bytes = new DataView(this.buffer.buffer);
  private text = "";
  start = 0;
  length = 0;

  /** Moves, if it must, to hold the four characters at a place. */
  cover(text: string, at: number): void {
    if (text !== this.text || at < this.start || at + GRAM > this.start + this.length) {
      this.start = at;
      this.length = this.buffer.write(text.slice(at, at + WINDOW), "latin1");
    }
    this.text = text;
  }
}

/**
 * Finds the next of many words, or -1. A regular expression tries every word at every character. This hashes four
 * characters at steps short enough to land inside the shortest word, so longer words make it quicker. Of two words that
 * begin within one step of each other, it may give either.
 */
export function wordTrigger(words: string[]): (text: string, from: number) => number {
  const short = words.find((word) => word.length <= GRAM);
  if (short !== undefined) throw new Error(`The trigger "${short}" is shorter than ${GRAM + 1} characters.`);
  const step = Math.min(...words.map((word) => word.length)) - GRAM + 1;
  const taken = new Uint8Array(1 << 15);
  const candidates = new Map<number, { word: string; offset: number }[]>();
  for (const word of words)
    for (let offset = step - 1; offset >= 0; offset--) {
      const slot = slotOf(Buffer.from(word, "latin1").readInt32LE(offset));
      taken[slot] = 1;
      candidates.set(slot, [...(candidates.get(slot) ?? []), { word, offset }]);
    }
  const window = new ByteWindow();
  return (text, from) => {
    for (let at = from; at <= text.length - GRAM; ) {
      window.cover(text, at);
      const { bytes, start, length } = window;
      const place = nextTaken(bytes, taken, at - start, length - GRAM, step);
      at = start + place;
      if (place > length - GRAM) continue;
      for (const { word, offset } of candidates.get(slotOf(bytes.getInt32(place, true))) ?? [])
        if (at - offset >= from && text.startsWith(word, at - offset)) return at - offset;
      at += step;
    }
    return -1;
  };
}
