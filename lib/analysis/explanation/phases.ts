/** Which of queueing, prefill and decode is behind a slowdown. One of them often drags the others along. */
import { sumBy } from "es-toolkit";
import type { Phase } from "@/lib/domain/explanation/causes";
import { timeInWords } from "@/lib/domain/explanation/words";
import { type Change, isTail, isThroughput, limitOf } from "./changes";
import { type Answer, accountsFor, against, centreOf, type Move, moveIn, type Pair } from "./pair";
import { batchInWords, queueInWords } from "./phase-claims";
import { type Phases, paceOf, stepRatio, waitOf } from "./split";

type Parts = (Move | null | undefined)[];
type Grown = Partial<Record<Phase, Move>>;

const added = (...parts: Parts): number => sumBy(parts, (move) => (move ? move.head - move.base : 0));
const before = (...parts: Parts): number => sumBy(parts, (move) => move?.base ?? 0);

/** The parts that grew by more than chance, or by half of what a slower request gained. */
function growthIn(pair: Pair, phases: Phases, worse: Change[]): Grown {
  const { queueing, prefill, outside, decode, "first-token": undivided } = phases;
  const first = [queueing, prefill, outside, undivided];
  const centres = worse.filter((change) => !isTail(change));
  const isWorse = (...families: string[]): boolean => centres.some(({ family }) => families.includes(family));
  const takesLonger =
    (isWorse("e2e") || centres.some(isThroughput)) &&
    added(...first, decode) > (pair.noise / 2) * before(...first, decode);
  const startsLater = (isWorse("ttft") || !centreOf(pair, "ttft")) && added(...first) > pair.noise * before(...first);
  const carries = (move: Move): boolean => takesLonger && added(move) >= added(...first, decode) / 2;
  // A part that is dwarfed by the queue that it causes still counts, if it grew by a large ratio.
  const delays = (move: Move): boolean =>
    startsLater && added(move) >= added(...first) / (move.ratio > limitOf("ttft.mean", pair) ? 50 : 2);
  const ifGrown = (move: Move | undefined): Move | undefined =>
    move && (carries(move) || delays(move)) ? move : undefined;
  const decodesSlower = isWorse("tpot", "user_throughput") || (paceOf(pair, phases)?.ratio ?? 1) > 1 + pair.noise;
  return {
    queueing: ifGrown(queueing),
    prefill: phases.isRough && added(queueing) > added(prefill) ? undefined : ifGrown(prefill),
    outside: ifGrown(outside),
    "first-token": ifGrown(undivided),
    decode: decodesSlower || carries(decode) ? decode : undefined,
  };
}

const unknown = (text: string): Answer => ({ cause: "unknown", text });
const sentences = (...texts: (string | null | false)[]): string => texts.filter(Boolean).join(" ");

function queueing(pair: Pair, wait: Move, isCapped: boolean): Answer {
  const text = sentences(`Requests waited longer: ${queueInWords(pair, wait)}.`, isCapped && batchInWords(pair));
  return { cause: "queueing", text };
}

/** A cap on the batch: the queue grew while the server took fewer requests at once. */
export function cappedBatch(pair: Pair, phases: Phases | null): Answer | undefined {
  const [wait, first] = [waitOf(pair, phases), centreOf(pair, "ttft") ?? centreOf(pair, "e2e")];
  if (!wait || !first || first.ratio < 1.1 || added(wait) < added(first) / 2) return undefined;
  const [most, mean] = [moveIn(pair, "server_running.max"), moveIn(pair, "server_running.mean")];
  // A slower server also lets fewer requests in on average, and so does a time in which nothing ran.
  const othersHeld =
    (phases?.prefill?.ratio ?? 1) <= limitOf("ttft.mean", pair) &&
    stepRatio(pair, phases) < 1.25 &&
    !fewOnly(pair, "ttft");
  const isCapped = (most && most.ratio <= 0.8) || (mean && mean.ratio <= 0.75 && othersHeld);
  return isCapped ? queueing(pair, wait, true) : undefined;
}

/** A mean that rose while the median stayed is the doing of a few requests, and not of a slower phase. */
function fewOnly(pair: Pair, family: string): Answer | undefined {
  const [mean, median] = [moveIn(pair, `${family}.mean`), moveIn(pair, `${family}.p50`)];
  if (!mean || !median || median.ratio > 1 + pair.noise || accountsFor(median.ratio, mean.ratio, 1 / 3))
    return undefined;
  const what = family === "ttft" ? "time to the first token" : "time for a token";
  return unknown(
    `Only some requests were slower: the mean ${what} was ${against(mean, timeInWords)}, and the median ${against(median, timeInWords)}.`,
  );
}

/** A server that works more slowly builds a queue, and then the queue is not the reason. */
function queueFollows(pair: Pair, phases: Phases, grown: Grown): boolean {
  const work = [phases.prefill, phases.decode];
  const slower = 1 + added(grown.prefill, grown.decode) / before(...work);
  const whole = 1 + added(...work, phases.queueing) / before(...work, phases.queueing);
  const prefill = grown.prefill?.ratio ?? 1;
  if (prefill >= 1.5 || (prefill > 1 && accountsFor(prefill, centreOf(pair, "ttft")?.ratio ?? whole))) return true;
  return slower >= 1.25 || (slower > 1 && accountsFor(slower, whole));
}

function decoding(pair: Pair, phases: Phases): Answer {
  const pace = paceOf(pair, phases);
  const took = pace ? `a token took ${against(pace, timeInWords)}` : `it took ${against(phases.decode, timeInWords)}`;
  const batchGrew = (moveIn(pair, "server_running.mean")?.ratio ?? 1) > 1.33 && added(phases.queueing) < 0;
  return { cause: "decode", text: sentences(`Decode slowed down: ${took}.`, batchGrew && batchInWords(pair)) };
}

/** A slower decode delays first tokens too, through the queue, but by no more than about its own ratio. */
const decodeDelays = (step: number, first: Move): boolean => accountsFor(step, first.ratio, 0.6);

const laterFirstToken = (first: Move): Answer =>
  unknown(`The first token took ${against(first, timeInWords)}. The files cannot tell queueing from prefill.`);

/** A table of results may have TTFT or TPOT, and nothing to add them up with. */
function withoutSplit(worse: Change[]): Answer | undefined {
  const [first, pace] = ["ttft", "tpot"].map((name) => worse.find((each) => each.family === name && !isTail(each)));
  if (first && !(pace && decodeDelays(pace.ratio, first))) return laterFirstToken(first);
  return pace && { cause: "decode", text: `Decode slowed down: a token took ${against(pace, timeInWords)}.` };
}

export function slowerPhase(pair: Pair, phases: Phases | null, worse: Change[]): Answer | undefined {
  if (!phases) return withoutSplit(worse);
  if (worse.length === 0) return undefined;
  const grown = growthIn(pair, phases, worse);
  const { prefill, decode, outside, "first-token": undivided } = grown;
  const step = stepRatio(pair, phases);
  if (outside && [phases.queueing, phases.prefill, phases.decode].every((move) => added(move) < added(outside)))
    return unknown(
      `The time went outside the engine, as in a frontend, the network or the load tool: ${against(outside, timeInWords)}.`,
    );
  if (undivided && !(decode && decodeDelays(step, undivided))) return laterFirstToken(undivided);
  if (grown.queueing && !queueFollows(pair, phases, grown)) return queueing(pair, grown.queueing, false);
  // Where both slowed down, prefill may only have interrupted decode, so it is the steps themselves that count.
  if (decode && (!prefill || accountsFor(step, prefill.ratio) || (step - 1) * decode.base >= added(prefill)))
    return fewOnly(pair, "tpot") ?? decoding(pair, phases);
  if (!prefill) return undefined;
  return (
    fewOnly(pair, "ttft") ?? {
      cause: "prefill",
      text: `Prefill slowed down: it took ${against(prefill, timeInWords)}.`,
    }
  );
}
