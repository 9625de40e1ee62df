const GRAM = 4;
const slotOf = (gram: number): number => Math.imul(gram, 0x9e3779b1) >>> 16;
const shifted = (gram: number, text: string, at: number): number =>
  (gram << 16) | ((text.charCodeAt(at) & 255) << 8) | (text.charCodeAt(at + 1) & 255);

/**
 * Finds the next of many words, or -1. A regular expression tries every word at every character. This hashes four
 * characters at every second one, so a word needs five to be sure of being seen.
 */
export function wordCue(words: string[]): (text: string, from: number) => number {
  const taken = new Uint8Array(1 << 16);
  const candidates = new Map<number, { word: string; offset: number }[]>();
  for (const word of words) {
    if (word.length <= GRAM) throw new Error(`The cue "${word}" is shorter than ${GRAM + 1} characters.`);
    for (const offset of [1, 0]) {
      const gram = shifted(shifted(0, word, offset), word, offset + 2);
      taken[slotOf(gram)] = 1;
      candidates.set(slotOf(gram), [...(candidates.get(slotOf(gram)) ?? []), { word, offset }]);
    }
  }
  return (text, from) => {
    const last = text.length - GRAM;
    if (from > last) return -1;
    for (let at = from, gram = shifted(0, text, from); at <= last; at += 2) {
      gram = shifted(gram, text, at + 2);
      if (taken[slotOf(gram)] === 0) continue;
      for (const { word, offset } of candidates.get(slotOf(gram)) ?? [])
        if (at - offset >= from && text.startsWith(word, at - offset)) return at - offset;
    }
    return -1;
  };
}
