/** A request's time, parted into queueing, prefill and decode. Both runs are parted by the same means. */
import { clamp } from "es-toolkit";
import { PHASES, type Phase } from "@/lib/domain/explanation/causes";
import type { ExplainedRun, Split } from "@/lib/domain/explanation/explanation";
import { centreOf, type Move, moveIn, moveOf, type Pair, type Sides } from "./pair";

export interface Phases extends Partial<Record<Phase, Move>> {
  decode: Move;
  source: string;
  /** Prefill is what an estimate of the queue leaves over, so it takes up that estimate's error. */
  isRough?: boolean;
}

type Side = keyof Sides;

function onEach(value: (side: Side) => number): Move {
  const [base, head] = [Math.max(0, value("base")), Math.max(0, value("head"))];
  return { base, head, ratio: head === base ? 1 : head / base };
}

const fromEach = ({ base, head }: Pair, value: (run: ExplainedRun) => number | null): Move | null =>
  moveOf(value(base), value(head));

/** By Little's law, the mean wait is the queue's mean length over the rate at which requests pass through it. */
function waitByQueueLength(pair: Pair): Move | null {
  const [length, rate] = [moveIn(pair, "server_waiting.mean"), moveIn(pair, "request_throughput")];
  return length && rate?.base && rate.head ? onEach((side) => (1000 * length[side]) / rate[side]) : null;
}

function computedTokens({ metrics, requests: { ok } }: ExplainedRun): number | null {
  const { server_prefill_tokens: all, "input_tokens.mean": length, prefix_cache_hit_rate: hits } = metrics;
  if (all && ok) return all / ok;
  return length && hits !== undefined ? length * (1 - hits) : null;
}

function serverPrefill(pair: Pair): Move | null {
  const [speed, tokens] = [moveIn(pair, "server_prefill_speed"), fromEach(pair, computedTokens)];
  const bySpeed = speed?.base && speed.head && tokens ? onEach((side) => (1000 * tokens[side]) / speed[side]) : null;
  return moveIn(pair, "server_prefill_time.mean") ?? bySpeed;
}

function serverDecode(pair: Pair): Move | null {
  return (
    moveIn(pair, "server_decode_time.mean") ??
    fromEach(pair, ({ metrics: { server_decode_speed: speed, "output_tokens.mean": tokens } }) =>
      speed && tokens ? (1000 * tokens) / speed : null,
    )
  );
}

/** The times before and after the first token. Without streaming, only the server knows when that came. */
function halves(pair: Pair): { first: Move; decode: Move } | null {
  const [whole, pace] = [centreOf(pair, "e2e"), centreOf(pair, "tpot")];
  const first = centreOf(pair, "ttft") ?? moveIn(pair, "server_ttft.mean");
  if (first && whole) return { first, decode: onEach((side) => whole[side] - first[side]) };
  const length = centreOf(pair, "output_tokens") ?? moveOf(pair.base.osl, pair.head.osl);
  if (first && pace && length) return { first, decode: onEach((side) => pace[side] * (length[side] - 1)) };
  const decode = serverDecode(pair);
  return whole && decode ? { first: onEach((side) => whole[side] - decode[side]), decode } : null;
}

function beforeFirstToken(pair: Pair, first: Move): Omit<Phases, "decode"> {
  const [timed, estimated, prefill] = [
    moveIn(pair, "server_queue_time.mean"),
    waitByQueueLength(pair),
    serverPrefill(pair),
  ];
  const parted = (wait: (side: Side) => number) => {
    const queueing = onEach((side) => clamp(wait(side), 0, first[side]));
    return { queueing, prefill: onEach((side) => first[side] - queueing[side]) };
  };
  if (timed) {
    const { queueing, prefill: rest } = parted((side) => timed[side]);
    const source = "Queueing is as the server timed it.";
    const outside = prefill && onEach((side) => rest[side] - prefill[side]);
    // A few milliseconds of network and tokenising are not worth a part of their own.
    if (!outside || (outside.base < first.base / 4 && outside.head < first.head / 4))
      return { queueing, prefill: rest, source };
    return { queueing, prefill: onEach((side) => rest[side] - outside[side]), outside, source };
  }
  if (estimated && prefill) {
    const rest = onEach((side) => first[side] - prefill[side]);
    const source = "Queueing is worked out from the queue's length and the server's time in prefill.";
    // A gauge is sampled and reads low. Where it shows a queue, all that is not prefill was spent there.
    const { queueing, prefill: after } = parted(
      (side) => (estimated[side] >= rest[side] / 10 ? rest : estimated)[side],
    );
    // Without a queue, a request still waits for the step that is under way. Only much more than that is unaccounted.
    const isAccounted = after.head - after.base <= 4 * Math.max(prefill.head - prefill.base, after.base / 4);
    if (isAccounted) return { queueing, prefill: after, source };
    const outside = onEach((side) => after[side] - prefill[side]);
    return { queueing, prefill: onEach((side) => after[side] - outside[side]), outside, source };
  }
  if (estimated) {
    const source = "Queueing is estimated from the queue's mean length.";
    return { ...parted((side) => estimated[side]), source, isRough: true };
  }
  if (prefill) {
    const source = "Prefill is as the server timed it, and queueing is the rest of the time to the first token.";
    return { ...parted((side) => first[side] - prefill[side]), source };
  }
  return { "first-token": first, source: "The files cannot tell queueing from prefill." };
}

export function phasesOf(pair: Pair): Phases | null {
  const found = halves(pair);
  return found && { ...beforeFirstToken(pair, found.first), decode: found.decode };
}

/** The time in the queue, which is known even where the rest cannot be parted. */
export const waitOf = (pair: Pair, phases: Phases | null): Move | null =>
  phases?.queueing ?? moveIn(pair, "server_queue_time.mean") ?? waitByQueueLength(pair);

/** The time for each token after the first. */
export function paceOf(pair: Pair, phases: Phases | null): Move | null {
  const [streamed, length] = [centreOf(pair, "tpot"), centreOf(pair, "output_tokens")];
  if (streamed || !phases || !length || Math.min(length.base, length.head) <= 1) return streamed;
  return onEach((side) => phases.decode[side] / (length[side] - 1));
}

/** How much slower a step of decoding is. Others' prefills raise the mean gap between tokens, and not the median. */
export function stepRatio(pair: Pair, phases: Phases | null): number {
  const [median, mean] = [moveIn(pair, "chunk_latency.p50"), moveIn(pair, "chunk_latency.mean")];
  const pace = paceOf(pair, phases)?.ratio ?? 1;
  // Chunks that arrive in bursts have a median near nothing.
  return median && mean && median.base > mean.base / 4 ? pace * Math.min(1, median.ratio / mean.ratio) : pace;
}

export function splitOf(phases: Phases): Split {
  const parts = PHASES.flatMap((phase) => {
    const move = phases[phase];
    return move ? { phase, base: move.base, head: move.head } : [];
  });
  return { parts, source: phases.source };
}
