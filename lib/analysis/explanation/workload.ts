/** Whether the two runs asked the same of the server. */
import { maxBy } from "es-toolkit";
import { fisherExact, isChance } from "@/lib/analysis/experiments/fisher";
import type { ExplainedRun } from "@/lib/domain/explanation/explanation";
import { isPresent } from "@/lib/util/collections";
import { formatCount, formatPercent, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { type Change, isTail, isThroughput } from "./changes";
import {
  accountsFor,
  against,
  amountInWords,
  centreOf,
  type Finding,
  type Move,
  moveIn,
  moveOf,
  type Pair,
} from "./pair";

/** `ratio` is above 1 where the head's work is the heavier. */
interface Shift {
  text: string;
  ratio: number;
}

const LEAST_SHIFT = 1.05;
/** Near a server's capacity, this much more work can multiply its latency. */
const LARGE_SHIFT = 1.25;
const LENGTHS = [
  { family: "output_tokens", field: "osl", name: "Outputs" },
  { family: "input_tokens", field: "isl", name: "Inputs" },
] as const;
type Length = (typeof LENGTHS)[number];

const sizeOf = (ratio: number): number => Math.max(ratio, 1 / ratio);
const tokens = (value: number): string => `${amountInWords(value)} tokens`;
const lengthsIn = (pair: Pair, { family, field }: Length): Move | null =>
  centreOf(pair, family) ?? moveOf(pair.base[field], pair.head[field]);

function lengthShift(pair: Pair, length: Length): Shift | null {
  const move = lengthsIn(pair, length);
  // Text is counted again by the load tool, and may come out a token longer or shorter.
  if (move && sizeOf(move.ratio) > LEAST_SHIFT && Math.abs(move.head - move.base) >= 1) {
    const text = `${length.name} were ${move.ratio > 1 ? "longer" : "shorter"}: ${against(move, tokens)}.`;
    return { text, ratio: move.ratio };
  }
  const long = moveIn(pair, `${length.family}.p90`);
  if (!long || sizeOf(long.ratio) < LARGE_SHIFT || Math.abs(long.head - long.base) < 8) return null;
  const text = `The mix of requests changed: the longest tenth of ${length.name.toLowerCase()} began at ${against(long, tokens)}.`;
  return { text, ratio: long.ratio };
}

function loadInWords({ concurrency, requestRate }: ExplainedRun): string {
  const parts = [requestRate && `${requestRate} requests/s`, concurrency && `concurrency ${formatCount(concurrency)}`];
  return parts.filter(Boolean).join(" at ");
}

function loadShift({ base, head }: Pair): Shift | null {
  const [before, after] = [loadInWords(base), loadInWords(head)];
  if (!before || !after || before === after) return null;
  const moves = [moveOf(base.requestRate, head.requestRate), moveOf(base.concurrency, head.concurrency)];
  // A set rate and a set number of users have no common scale.
  const ratio = moves.find((move) => move && move.ratio !== 1)?.ratio ?? Number.POSITIVE_INFINITY;
  return { text: `The load changed: ${after}, against ${before}.`, ratio };
}

/** Lighter work lowers throughput. It is no reason for a much longer wait. */
function explains({ ratio }: Shift, pair: Pair, worse: Change[]): boolean {
  const worst = Math.max(...worse.filter((change) => !isTail(change)).map(({ worsening }) => worsening), 1);
  // More work is itself evidence, so with it a smaller slowdown is believed.
  const isSlower = worse.length > 0 || Math.min(ratio, centreOf(pair, "e2e")?.ratio ?? 1) > 1.15;
  if (ratio > 1) return isSlower && (ratio >= LARGE_SHIFT || accountsFor(ratio, worst));
  const latencies = worse.filter((change) => !isThroughput(change));
  return worse.some(isThroughput) && latencies.every(({ worsening }) => accountsFor(1 / ratio, worsening, 1));
}

function sameWork(pair: Pair): string[] {
  const lengths = LENGTHS.toReversed().flatMap((length) => {
    const move = lengthsIn(pair, length);
    return move ? `${length.name.toLowerCase()} of about ${formatCount(move.head)} tokens` : [];
  });
  const same = [...lengths, loadInWords(pair.base) && loadInWords(pair.head)].filter(Boolean);
  return same.length > 0 ? [`The work was the same: ${listInWords(same)}.`] : [];
}

function toolsInWords({ base, head }: Pair): string[] {
  const tools = base.loadTool && head.loadTool && base.loadTool !== head.loadTool;
  const streams = isPresent(base.streaming) && isPresent(head.streaming) && base.streaming !== head.streaming;
  return [
    tools && `The load was sent by ${head.loadTool}, against ${base.loadTool}, and tools measure differently.`,
    streams && `Only the ${head.streaming ? "head" : "base"} streamed its responses.`,
  ].filter((text) => typeof text === "string");
}

export function workload(pair: Pair, worse: Change[]): Finding {
  const shifts = [loadShift(pair), ...LENGTHS.map((length) => lengthShift(pair, length))].filter(isPresent);
  const texts = [...(shifts.length > 0 ? shifts.map(({ text }) => text) : sameWork(pair)), ...toolsInWords(pair)];
  const main = maxBy(
    shifts.filter((shift) => explains(shift, pair, worse)),
    ({ ratio }) => sizeOf(ratio),
  );
  return {
    claims: texts.map((text) => ({ topic: "workload", text })),
    reason: main && { cause: "workload", text: main.text },
  };
}

const LEAST_ERROR_RISE = 0.02;

function failuresOf({ requests: { ok, errored, cancelled, unsplit } }: ExplainedRun) {
  const lost = (errored ?? 0) + (cancelled ?? 0) + (unsplit ?? 0);
  return ok === null || ok + lost === 0
    ? null
    : { failed: lost, passed: ok, sent: ok + lost, share: lost / (ok + lost) };
}

/** Latencies are of the requests that succeeded, so with many errors they measure other work. */
export function errors(pair: Pair): Finding {
  const [base, head] = [failuresOf(pair.base), failuresOf(pair.head)];
  if (!base || !head || base.failed + head.failed === 0) return { claims: [] };
  const text = `${formatCount(head.failed)} of ${plural(head.sent, "request")} (${formatPercent(head.share)}) failed or were cancelled, against ${formatCount(base.failed)} of ${formatCount(base.sent)}.`;
  const rose =
    head.share - base.share >= LEAST_ERROR_RISE &&
    head.share >= 1.5 * base.share &&
    !isChance(fisherExact(base, head).p);
  return { claims: [{ topic: "workload", text }], reason: rose ? { cause: "workload", text } : undefined };
}
