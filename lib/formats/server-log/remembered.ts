const SLOTS = 256;
const LONGEST = 8192;

/** A substring keeps all the text that it was cut from alive. */
export const detached = (text: string): string => Buffer.from(text).toString();

/**
 * Keeps the latest answer for each length of text, since a storm of errors repeats a few lines a million times.
 * A Map would cost more than it saves, in hashing each line.
 */
export function remembered<T>(work: (text: string) => T): (text: string) => T {
  const latest = new Array<{ text: string; answer: T } | undefined>(SLOTS);
  return (text) => {
    const known = latest[text.length % SLOTS];
    if (known?.text === text) return known.answer;
    if (text.length > LONGEST) return work(text);
    const kept = detached(text);
    const answer = work(kept);
    latest[text.length % SLOTS] = { text: kept, answer };
    return answer;
  };
}
