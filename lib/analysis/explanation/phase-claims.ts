/** What is said of queueing, prefill and decode. */
import type { Cause } from "@/lib/domain/explanation/causes";
import type { Claim } from "@/lib/domain/explanation/explanation";
import { timeInWords } from "@/lib/domain/explanation/words";
import { capitalised, listInWords } from "@/lib/util/text";
import { accountsFor, against, amountInWords, type Move, moveIn, type Pair } from "./pair";
import { type Phases, paceOf, stepRatio, waitOf } from "./split";

/** Its length where that is known and moved, since a wait may be worked out from it. */
export function queueInWords(pair: Pair, wait: Move): string {
  const length = moveIn(pair, "server_waiting.mean");
  return length && length.head >= length.base + 0.01
    ? `the queue held ${amountInWords(length.head)} on average, against ${amountInWords(length.base)}`
    : `each spent ${timeInWords(wait.head)} in the queue, against ${timeInWords(wait.base)}`;
}

export function batchInWords(pair: Pair): string | null {
  const [most, mean] = [moveIn(pair, "server_running.max"), moveIn(pair, "server_running.mean")];
  const size = ({ ratio }: Move): number => Math.max(ratio, 1 / ratio);
  if (most && size(most) >= 1.25)
    return `The server ran at most ${amountInWords(most.head)} at once, against ${amountInWords(most.base)}.`;
  if (!mean || size(mean) < 1.33) return null;
  return `The server ran ${amountInWords(mean.head)} at once on average, against ${amountInWords(mean.base)}.`;
}

function queueClaims(pair: Pair, phases: Phases | null): (string | null)[] {
  const [wait, length] = [waitOf(pair, phases), moveIn(pair, "server_waiting.mean")];
  if (wait && wait.base + wait.head === 0) return ["Nothing waited in the queue in either run."];
  return [
    wait && `A request waited ${against(wait, timeInWords)}.`,
    length && `The queue held ${amountInWords(length.head)} on average, against ${amountInWords(length.base)}.`,
    batchInWords(pair),
  ];
}

function decodeClaims(pair: Pair, phases: Phases): (string | null)[] {
  const [pace, gap] = [paceOf(pair, phases), moveIn(pair, "chunk_latency.p50")];
  const isInterrupted = pace && pace.ratio > 1 + pair.noise && !accountsFor(stepRatio(pair, phases), pace.ratio);
  return [
    `Decode took ${against(phases.decode, timeInWords)}.`,
    gap && isInterrupted
      ? `The median gap between tokens was ${against(gap, timeInWords)}, so decoding was interrupted more than slowed.`
      : null,
  ];
}

export function phaseClaims(pair: Pair, phases: Phases | null): Claim[] {
  const { prefill, outside } = phases ?? {};
  const about = (topic: Claim["topic"], texts: (string | null | undefined)[]): Claim[] =>
    texts.flatMap((text) => (text ? { topic, text } : []));
  return [
    ...about("queueing", queueClaims(pair, phases)),
    ...about("prefill", [
      prefill && `Prefill took ${phases?.isRough ? "about " : ""}${against(prefill, timeInWords)}.`,
      outside && `Outside the engine, the first token spent ${against(outside, timeInWords)}.`,
    ]),
    ...about("decode", phases ? decodeClaims(pair, phases) : []),
  ];
}

/** "Prefill and decode did not slow down." It is said only of what was measured. */
export function steadyInWords(pair: Pair, phases: Phases | null, cause: Cause): string | null {
  const moves = { prefill: phases?.isRough ? null : phases?.prefill, decode: paceOf(pair, phases) };
  const steady = Object.entries(moves).filter(
    ([name, move]) => name !== cause && move && move.ratio <= 1 + Math.min(pair.noise, 0.1),
  );
  return steady.length > 0 ? `${capitalised(listInWords(steady.map(([name]) => name)))} did not slow down.` : null;
}
