const SLOTS = 256;
/** The frames of one traceback often have the same length. */
const EACH_SLOT = 8;
const LONGEST = 8192;

/** A substring keeps all the text that it was cut from alive. */
export const detached = (text: string): string => Buffer.from(text).toString();

/**
 * Keeps the latest answers for each length of text, since a storm of errors repeats a few lines a million times.
 * A Map would cost more than it saves, in hashing each line.
 */
export function remembered<T>(work: (text: string) => T): (text: string) => T {
  const slots = Array.from({ length: SLOTS }, (): { text: string; answer: T }[] => []);
  return (text) => {
    const latest = slots[text.length % SLOTS] ?? [];
    for (const known of latest) if (known.text === text) return known.answer;
    if (text.length > LONGEST) return work(text);
    const kept = detached(text);
    const answer = work(kept);
    if (latest.unshift({ text: kept, answer }) > EACH_SLOT) latest.pop();
    return answer;
  };
}
