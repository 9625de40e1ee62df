import type { TriggerWithOpenings } from "./trigger-finder";

/** Where a secret lies in a text: from, and up to but not including. */
export type Span = [from: number, to: number];

/**
 * Each rule has a cheap trigger, and looks closely only around it. Nothing in a rule may backtrack far. `find` need know
 * only plain text, but the trigger must also match beside an escape: that is what has the string unescaped and searched.
 */
export interface Rule extends TriggerWithOpenings {
  find: (text: string, trigger: RegExpExecArray) => Span[];
}

export function stickyAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}
