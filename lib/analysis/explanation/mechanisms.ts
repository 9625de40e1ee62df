/** What lies beneath a slower phase. The server's own counters bear these out, so a smaller slowdown is believed. */
import type { Claim, ExplainedRun } from "@/lib/domain/explanation/explanation";
import { timeInWords } from "@/lib/domain/explanation/words";
import { isPresent } from "@/lib/util/collections";
import { formatPercent, plural } from "@/lib/util/display";
import { capitalised } from "@/lib/util/text";
import { limitOf } from "./changes";
import {
  accountsFor,
  against,
  amountInWords,
  centreOf,
  type Finding,
  LEAST_NOISE,
  type Move,
  moveIn,
  moveOf,
  type Pair,
} from "./pair";
import { paceOf, stepRatio } from "./phases";
import type { Phases } from "./split";

const NOTHING: Finding = { claims: [] };

/** llama.cpp counts no hits, but it counts the prompt tokens that it had to compute. */
function uncomputedShare({ metrics, requests: { ok } }: ExplainedRun): number | null {
  const [computed, length] = [metrics.server_prefill_tokens, metrics["input_tokens.mean"]];
  return computed && length && ok ? Math.max(0, 1 - computed / (length * ok)) : null;
}

export const hitRateOf = (pair: Pair): Move | null =>
  moveIn(pair, "prefix_cache_hit_rate") ?? moveOf(uncomputedShare(pair.base), uncomputedShare(pair.head));

export function prefixCache(pair: Pair, phases: Phases | null): Finding {
  const hits = hitRateOf(pair);
  if (!hits || hits.base + hits.head === 0) return NOTHING;
  const served = `The prefix cache served ${formatPercent(hits.head)} of prompt tokens, against ${formatPercent(hits.base)}`;
  const claims: Claim[] = [{ topic: "prefix-cache", text: `${served}.` }];
  const [streamed, whole] = [centreOf(pair, "ttft"), centreOf(pair, "e2e")];
  const wait = streamed ?? whole;
  const [fall, work] = [hits.base - hits.head, (1 - hits.head) / (1 - hits.base)];
  if (!wait || fall < 0.05 || work < 1.2) return { claims };
  const limit = limitOf(streamed ? "ttft.mean" : "e2e.mean", fall >= 0.25 ? { ...pair, noise: LEAST_NOISE } : pair);
  const isSlower = wait.ratio > Math.min(limit, fall >= 0.25 ? 1.1 : limit) || pair.regressed.length > 0;
  const slowest = Math.max(stepRatio(pair, phases), (phases?.isRough ? whole : (phases?.prefill ?? whole))?.ratio ?? 1);
  // A cache that is as good as off is the reason even where the queue that follows multiplies its cost.
  if (!isSlower || wait.ratio <= 1 || !(accountsFor(work, slowest) || (fall >= 0.25 && hits.head < 0.05)))
    return { claims };
  const text = `${served}, so ${streamed ? "the first token came after" : "a request took"} ${against(wait, timeInWords)}.`;
  return { claims, reason: { cause: "prefix-cache", text } };
}

/** A server that does not speculate reports nothing of it, while it reports the rest. */
function acceptedOf(pair: Pair): Move | null {
  const length = ({ metrics }: ExplainedRun): number | undefined => metrics.speculation_accept_length;
  const isOff = length(pair.head) === undefined && moveIn(pair, "server_queue_time.mean");
  return moveOf(length(pair.base), isOff ? 1 : length(pair.head));
}

export function speculation(pair: Pair, phases: Phases | null): Finding {
  const [length, rate] = [acceptedOf(pair), moveIn(pair, "speculation_accept_rate")];
  const move = length ?? rate;
  if (!move) return NOTHING;
  const gave = length
    ? `a step gave ${amountInWords(length.head)} token${length.head === 1 ? "" : "s"}, against ${amountInWords(length.base)}`
    : `${formatPercent(move.head)} of drafted tokens were accepted, against ${formatPercent(move.base)}`;
  const claims: Claim[] = [{ topic: "speculation", text: `With speculation, ${gave}.` }];
  const pace = paceOf(pair, phases);
  const slower = pace ?? centreOf(pair, "e2e");
  const least = 1 + Math.min(pair.noise, LEAST_NOISE);
  if (!slower || 1 / move.ratio < least || slower.ratio < least || !accountsFor(1 / move.ratio, slower.ratio))
    return { claims };
  const text = `Speculation gained less: ${gave}, so a ${pace ? "token" : "request"} took ${against(slower, timeInWords)}.`;
  return { claims, reason: { cause: "speculation", text } };
}

const FULL = 0.95;
/** Of the requests. Fewer preemptions than this can move only a tail. */
const MANY_PREEMPTED = 0.02;

export function kvPressure(pair: Pair, phases: Phases | null, isWorse: boolean): Finding {
  const [use, preempted] = [
    moveIn(pair, "server_kv_use.max", "server_kv_use.mean"),
    moveIn(pair, "server_preemptions"),
  ];
  const parts = [
    use && `its use reached ${formatPercent(use.head)}, against ${formatPercent(use.base)}`,
    preempted &&
      `there ${preempted.head === 1 ? "was" : "were"} ${plural(preempted.head, "preemption")}, against ${amountInWords(preempted.base)}`,
  ].filter(isPresent);
  if (parts.length === 0) return NOTHING;
  const told = parts.join(", and ");
  const claims: Claim[] = [{ topic: "kv-pressure", text: `${capitalised(told.replace(/^its/, "KV cache"))}.` }];
  const share = (side: "base" | "head"): number => (preempted?.[side] ?? 0) / (pair[side].size ?? 100);
  const whole = centreOf(pair, "e2e")?.ratio ?? 1;
  // A preemption costs its request about as much again, so a few cannot be why all are much slower.
  const preempts =
    share("head") >= 2 * share("base") && share("head") >= Math.max(0.002, Math.min(MANY_PREEMPTED, (whole - 1) / 10));
  const waits = phases?.queueing ?? moveIn(pair, "server_waiting.mean");
  const blocks = use && use.head >= FULL && use.base < FULL - 0.05 && waits && waits.head > 1.5 * waits.base;
  const isSlower = isWorse || whole > 1 + LEAST_NOISE;
  return {
    claims,
    reason:
      isSlower && (preempts || blocks) ? { cause: "kv-pressure", text: `The KV cache ran short: ${told}.` } : undefined,
  };
}
