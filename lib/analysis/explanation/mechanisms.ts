/** What lies beneath a slower phase. The server's own counters bear these out, so a smaller slowdown is believed. */
import { clamp } from "es-toolkit";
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
import { type Phases, paceOf, stepRatio, waitOf } from "./split";

const NOTHING: Finding = { claims: [] };

/** llama.cpp counts no hits, but it counts the prompt tokens that it had to compute. */
function uncomputedShare({ metrics, requests: { ok } }: ExplainedRun): number | null {
  const [computed, length] = [metrics.server_prefill_tokens, metrics["input_tokens.mean"]];
  return computed && length && ok ? Math.max(0, 1 - computed / (length * ok)) : null;
}

/** vLLM asks its cache again for each request that waits, which drags its hit rate far below the share that it serves. */
export const hitRateOf = (pair: Pair): Move | null =>
  moveIn(pair, "cached_prompt_share", "prefix_cache_hit_rate") ??
  moveOf(uncomputedShare(pair.base), uncomputedShare(pair.head));

export const cacheIsOff = (pair: Pair): boolean => (hitRateOf(pair)?.head ?? 1) < 0.01;

export function prefixCache(pair: Pair, phases: Phases | null): Finding {
  const hits = hitRateOf(pair);
  if (!hits || hits.base + hits.head === 0) return NOTHING;
  const served = `The prefix cache served ${formatPercent(hits.head)} of prompt tokens, against ${formatPercent(hits.base)}`;
  const claims: Claim[] = [{ topic: "prefix-cache", text: `${served}.` }];
  const [streamed, whole] = [centreOf(pair, "ttft"), centreOf(pair, "e2e")];
  const wait = streamed ?? whole;
  const [fall, work] = [hits.base - hits.head, (1 - hits.head) / (1 - hits.base)];
  if (!wait || fall < 0.05 || work < 1.2) return { claims };
  const isSteep = fall >= 0.25;
  const usualLimit = limitOf(streamed ? "ttft.mean" : "e2e.mean", pair);
  const limit = pair.regressed.length > 0 ? 1 : isSteep ? Math.min(usualLimit, 1 + LEAST_NOISE) : usualLimit;
  const prefill = phases?.prefill && !phases.isRough ? phases.prefill : whole;
  const isEnough = accountsFor(work, Math.max(stepRatio(pair, phases), prefill?.ratio ?? 1));
  // A cache that is as good as off is the reason even where the queue that follows multiplies its cost.
  if (wait.ratio <= limit || !(isEnough || (isSteep && cacheIsOff(pair)))) return { claims };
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
  if (!slower || 1 / move.ratio < least || slower.ratio < least || !accountsFor(1 / move.ratio, slower.ratio, 1 / 3))
    return { claims };
  const text = `Speculation gained less: ${gave}, so a ${pace ? "token" : "request"} took ${against(slower, timeInWords)}.`;
  return { claims, reason: { cause: "speculation", text } };
}

const FULL = 0.95;
/** Preemptions for each request. */
const FEW_PREEMPTED = 0.002;
const MANY_PREEMPTED = 0.02;

export function kvPressure(pair: Pair, phases: Phases | null, isWorse: boolean): Finding {
  const use = moveIn(pair, "server_kv_use.max", "server_kv_use.mean");
  // SGLang publishes its counter only from the first preemption.
  const preempted = moveOf(pair.base.metrics.server_preemptions ?? (use && 0), pair.head.metrics.server_preemptions);
  const told = [
    use && `KV use reached ${formatPercent(use.head)}, against ${formatPercent(use.base)}`,
    preempted && `the server made ${plural(preempted.head, "preemption")}, against ${amountInWords(preempted.base)}`,
  ]
    .filter(isPresent)
    .join(", and ");
  if (!told) return NOTHING;
  const claims: Claim[] = [{ topic: "kv-pressure", text: `${capitalised(told)}.` }];
  const share = (side: "base" | "head"): number => (preempted?.[side] ?? 0) / (pair[side].size ?? 100);
  const [whole, wait] = [centreOf(pair, "e2e")?.ratio ?? 1, waitOf(pair, phases)];
  // A preemption costs its request about as much again, so a few cannot be why all are much slower.
  const preempts = share("head") >= Math.max(2 * share("base"), clamp((whole - 1) / 10, FEW_PREEMPTED, MANY_PREEMPTED));
  const blocks = use && use.head >= FULL && use.base < FULL - 0.05 && wait && wait.ratio > 1.5;
  if (!(isWorse || whole > 1 + LEAST_NOISE) || !(preempts || blocks)) return { claims };
  return { claims, reason: { cause: "kv-pressure", text: `The KV cache ran short: ${told}.` } };
}
