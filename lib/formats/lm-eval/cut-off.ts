/** lm-eval records neither why an output ended nor how many tokens it took, so a cut is told from the text. */

/** lm-eval's own, for a task that sets none. The model's arguments can raise it, and no sample says so. */
export const DEFAULT_TOKEN_LIMIT = 256;

/** The pieces that tokenizers first split text into. Each takes at least one token. */
const PIECE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}| ?\p{L}+| ?\p{N}{1,3}| ?[^\s\p{L}\p{N}]{1,3}|\s+/gu;
const COUNTED_LENGTH = 2000;

/** Rare words and long numbers take several tokens each, so an output at its limit has fewer pieces than that. */
const NEAR_LIMIT = 0.6;
/** Under this, a whole answer is as long as the limit. */
const LEAST_LIMIT = 8;

const FINISHED = /(?:[.!?。！？]["'”)*$]*|```|####\s*\S+|\\boxed\{.*\}[\s$\\\])]*|answer(?: is)?\W+\S+|<\/\w+>)$/i;

export interface Ending {
  pieces: number;
  /** `reasoning` is inside a `<think>` block. */
  at: "end" | "mid-sentence" | "reasoning";
}

export function endingOf(output: string): Ending {
  const counted = output.slice(-COUNTED_LENGTH);
  const pieces = ((counted.match(PIECE)?.length ?? 0) * output.length) / (counted.length || 1);
  if (output.includes("<think>") && !output.includes("</think>")) return { pieces, at: "reasoning" };
  return { pieces, at: FINISHED.test(counted.trimEnd().slice(-200)) ? "end" : "mid-sentence" };
}

export function isCutOff({ pieces, at }: Ending, tokenLimit: number): boolean {
  return (
    at === "reasoning" || (at === "mid-sentence" && tokenLimit >= LEAST_LIMIT && pieces >= NEAR_LIMIT * tokenLimit)
  );
}
