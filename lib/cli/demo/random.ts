import { createHash } from "node:crypto";

export interface Random {
  /** From 0 up to 1. */
  next(): number;
  /** A factor near 1, with about this relative spread. */
  jitter(spread: number): number;
}

/** The same numbers for the same name, so that the demo tells the same stories on every machine. */
export function randomFor(name: string): Random {
  let state = createHash("sha256").update(name).digest().readUInt32BE() || 1;
  function next(): number {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  }
  // Three uniform draws add up to nearly a normal one, with no far tail to raise a false alarm.
  return { next, jitter: (spread) => Math.exp((next() + next() + next() - 1.5) * 2 * spread) };
}
