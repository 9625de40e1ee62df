/** Which of queueing, prefill and decode is behind a slowdown. One of them often drags the others along. */
import { sumBy } from "es-toolkit";
import type { Cause, Claim } from "@/lib/domain/explanation/explanation";
import { timeInWords } from "@/lib/domain/explanation/words";
import { isPresent } from "@/lib/util/collections";
import { capitalised, listInWords } from "@/lib/util/text";
import { type Change, isTail, isThroughput, limitOf } from "./changes";
import { accountsFor, against, amountInWords, centreOf, type Finding, type Move, moveIn, type Pair } from "./pair";
import { type Phases, waitByQueueLength } from "./split";

const added = (move: Move | null | undefined): number => (move ? move.head - move.base : 0);

/** Time for each token after the first. */
export function paceOf(pair: Pair, phases: Phases | null): Move | null {
  const [decode, length] = [phases?.decode, centreOf(pair, "output_tokens")];
  if (centreOf(pair, "tpot") || !decode?.base || !length || Math.min(length.base, length.head) <= 1)
    return centreOf(pair, "tpot");
  const [base, head] = [decode.base / (length.base - 1), decode.head / (length.head - 1)];
  return { base, head, ratio: head / base };
}

/** Others' prefills interrupt a request's decoding. That raises the mean gap between tokens, and not the median. */
export function stepRatio(pair: Pair, phases: Phases | null): number {
  const [median, mean] = [moveIn(pair, "chunk_latency.p50"), moveIn(pair, "chunk_latency.mean")];
  const pace = paceOf(pair, phases)?.ratio ?? 1;
  // Chunks that arrive in bursts have a median near nothing.
  return median && mean && median.base > mean.base / 2 ? pace * Math.min(1, median.ratio / mean.ratio) : pace;
}

function queueInWords(pair: Pair, wait: Move): string {
  const length = moveIn(pair, "server_waiting.mean");
  const held =
    length && `the queue held ${amountInWords(length.head)} on average, against ${amountInWords(length.base)}`;
  const took = `a request spent ${timeInWords(wait.head)} in ${held ? "it" : "the queue"}, against ${timeInWords(wait.base)}`;
  return held ? `${held}, and ${took}` : took;
}

function batchInWords(pair: Pair): string | null {
  const [most, mean] = [moveIn(pair, "server_running.max"), moveIn(pair, "server_running.mean")];
  const moved = (move: Move | null, by: number): move is Move =>
    isPresent(move) && Math.max(move.ratio, 1 / move.ratio) > by;
  if (moved(most, 1.15))
    return `The server ran at most ${amountInWords(most.head)} at once, against ${amountInWords(most.base)}.`;
  return moved(mean, 1.33)
    ? `The server ran ${amountInWords(mean.head)} at once on average, against ${amountInWords(mean.base)}.`
    : null;
}

function claimsOf(pair: Pair, phases: Phases | null): Claim[] {
  const [wait, pace] = [phases?.queueing ?? waitByQueueLength(pair), paceOf(pair, phases)];
  const gap = moveIn(pair, "chunk_latency.p50");
  const isInterrupted = pace && gap && pace.ratio > 1 + pair.noise && !accountsFor(stepRatio(pair, phases), pace.ratio);
  const texts: [Claim["topic"], string | false | null | undefined][] = [
    [
      "queueing",
      wait &&
        (wait.base + wait.head > 0
          ? `${capitalised(queueInWords(pair, wait))}.`
          : "Nothing waited in the queue in either run."),
    ],
    ["queueing", batchInWords(pair)],
    ["prefill", phases?.prefill && `Prefill took ${against(phases.prefill, timeInWords)}.`],
    [
      "prefill",
      phases?.outside &&
        `Before the first token, the time outside the engine was ${against(phases.outside, timeInWords)}.`,
    ],
    ["decode", phases && `Decode took ${against(phases.decode, timeInWords)}.`],
    [
      "decode",
      isInterrupted &&
        `The median gap between tokens was ${against(gap, timeInWords)}, so decoding was interrupted more than slowed.`,
    ],
  ];
  return texts.flatMap(([topic, text]) => (text ? { topic, text } : []));
}

/** Which parts grew by more than chance, or by half of what a slower request gained. */
function growthIn(pair: Pair, phases: Phases, worse: Change[]) {
  const { queueing, prefill, outside, decode, "first-token": undivided } = phases;
  const before = [queueing, prefill, outside, undivided].filter(isPresent);
  const centres = worse.filter((change) => !isTail(change));
  const whole = sumBy([...before, decode], added);
  const isSlower = centres.some((change) => change.family === "e2e" || isThroughput(change));
  const carries = (move: Move): boolean =>
    isSlower && whole > (pair.noise / 2) * sumBy([...before, decode], ({ base }) => base) && added(move) >= whole / 2;
  const waitsLonger = centres.some(({ family }) => family === "ttft") || !centreOf(pair, "ttft");
  const firstGrew = sumBy(before, added);
  const grew = (move: Move | undefined): move is Move =>
    isPresent(move) &&
    (carries(move) ||
      (waitsLonger &&
        firstGrew > pair.noise * sumBy(before, ({ base }) => base) &&
        (added(move) >= firstGrew / 2 || (move.ratio > limitOf("ttft.mean", pair) && added(move) >= firstGrew / 50))));
  const paceIsWorse = centres.some(({ family }) => family === "tpot" || family === "user_throughput");
  return {
    queueing: grew(queueing) ? queueing : null,
    prefill: grew(prefill) && !(phases.isRough && added(queueing) > added(prefill)) ? prefill : null,
    outside: grew(outside) ? outside : null,
    undivided: grew(undivided) ? undivided : null,
    decode: paceIsWorse || carries(decode) || (paceOf(pair, phases)?.ratio ?? 1) > 1 + pair.noise ? decode : null,
  };
}

/** A cap on the batch: the queue grew while the server took fewer requests at once. */
export function cappedBatch(pair: Pair, phases: Phases | null): Finding["reason"] {
  const wait = phases?.queueing ?? waitByQueueLength(pair);
  const first = centreOf(pair, "ttft") ?? centreOf(pair, "e2e");
  if (!wait || !first || first.ratio < 1.1 || added(wait) < added(first) / 2) return undefined;
  const [most, mean] = [moveIn(pair, "server_running.max"), moveIn(pair, "server_running.mean")];
  // A slower prefill also lets fewer requests in.
  const prefillHeld = (phases?.prefill?.ratio ?? 1) <= limitOf("ttft.mean", pair);
  const isCapped = (most && most.ratio <= 0.8) || (mean && mean.ratio <= 0.75 && prefillHeld);
  return isCapped ? queueing(pair, wait) : undefined;
}

const queueing = (pair: Pair, wait: Move): Finding["reason"] => ({
  cause: "queueing",
  text: `Requests waited longer: ${queueInWords(pair, wait)}.`,
});

function decoding(pair: Pair, phases: Phases): Finding["reason"] {
  const pace = paceOf(pair, phases);
  const took = pace ? `a token took ${against(pace, timeInWords)}` : `it took ${against(phases.decode, timeInWords)}`;
  const isLarger = (moveIn(pair, "server_running.mean")?.ratio ?? 1) > 1.33 && added(phases.queueing) < 0;
  return { cause: "decode", text: `Decode slowed down: ${took}.${isLarger ? ` ${batchInWords(pair)}` : ""}` };
}

function reasonOf(pair: Pair, phases: Phases, worse: Change[]): Finding["reason"] {
  const grown = growthIn(pair, phases, worse);
  const step = stepRatio(pair, phases);
  if (
    grown.outside &&
    [phases.queueing, phases.prefill, phases.decode].every((move) => added(move) < added(grown.outside))
  )
    return {
      cause: "unknown",
      text: `The time went outside the engine, such as in a frontend, the network or the load tool: ${against(grown.outside, timeInWords)}.`,
    };
  // A slower decode delays first tokens too, through the queue, but by no more than about its own ratio.
  if (grown.undivided && !(grown.decode && accountsFor(step, grown.undivided.ratio, 0.6)))
    return {
      cause: "unknown",
      text: `The first token came later: after ${against(grown.undivided, timeInWords)}. The files cannot tell queueing from prefill.`,
    };
  if (grown.queueing) {
    // A server that works more slowly builds a queue, and then the queue is not the reason.
    const served = [phases.decode, phases.prefill].filter(isPresent);
    const slower = 1 + (added(grown.decode) + added(grown.prefill)) / sumBy(served, ({ base }) => base);
    const whole =
      1 + sumBy([...served, grown.queueing], added) / sumBy([...served, grown.queueing], ({ base }) => base);
    const prefillBacksUp = grown.prefill && accountsFor(grown.prefill.ratio, centreOf(pair, "ttft")?.ratio ?? whole);
    if (!prefillBacksUp && (slower <= 1 || (slower < 1.25 && !accountsFor(slower, whole))))
      return queueing(pair, grown.queueing);
  }
  const decodeLeads =
    grown.decode &&
    (!grown.prefill ||
      accountsFor(step, grown.prefill.ratio) ||
      (step - 1) * grown.decode.base >= added(grown.prefill));
  if (decodeLeads) return decoding(pair, phases);
  return grown.prefill
    ? { cause: "prefill", text: `Prefill slowed down: it took ${against(grown.prefill, timeInWords)}.` }
    : undefined;
}

export function phaseFinding(pair: Pair, phases: Phases | null, worse: Change[]): Finding {
  return {
    claims: claimsOf(pair, phases),
    reason: phases && worse.length > 0 ? reasonOf(pair, phases, worse) : undefined,
  };
}

/** "Prefill and decode did not slow down." It is said only of what was measured. */
export function steadyInWords(pair: Pair, phases: Phases | null, cause: Cause): string | null {
  const moves = { prefill: phases?.isRough ? null : phases?.prefill, decode: paceOf(pair, phases) };
  const steady = Object.entries(moves).filter(
    ([name, move]) => name !== cause && move && move.ratio <= 1 + Math.min(pair.noise, 0.1),
  );
  return steady.length > 0 ? `${capitalised(listInWords(steady.map(([name]) => name)))} did not slow down.` : null;
}
