/** One stall, as against a server that is slower throughout. */
import { minBy } from "es-toolkit";
import type { Silence } from "@/lib/domain/explanation/silence";
import { timeInWords } from "@/lib/domain/explanation/words";
import { formatDuration, plural } from "@/lib/util/display";
import { against, centreOf, type Finding, moveIn, type Pair } from "./pair";

interface Stall {
  text: string;
  /** The time that it cost. Null if it never ended. */
  seconds: number | null;
}

const LEAST_SECONDS = 1.5;
/** A silence that is among the longest three or four recurs, so it is how this load goes. */
const USUAL_RANK = 2;

/** The longest wait between two tokens, where it is far beyond the base's longest and this run's usual. */
function tokenGap(pair: Pair): number | null {
  const [longest, usual] = [moveIn(pair, "chunk_latency.max"), centreOf(pair, "chunk_latency")];
  if (!longest || !usual || longest.head - longest.base < LEAST_SECONDS * 1000) return null;
  return longest.ratio >= 3 && longest.head >= 10 * usual.head ? longest.head : null;
}

/** A cold start is a silence too, and then the base has one like it. */
function withoutShared(head: Silence[], base: Silence[]): Silence[] {
  const usual = base[USUAL_RANK]?.seconds ?? 0;
  return base
    .filter(({ seconds }) => seconds > 2 * usual)
    .reduce((left, shared) => {
      const alike = left.filter(({ seconds }) => seconds < 2 * shared.seconds && seconds > shared.seconds / 2);
      const nearest = minBy(alike, ({ seconds }) => Math.abs(seconds - shared.seconds));
      return left.filter((silence) => silence !== nearest);
    }, head);
}

function inRecords(pair: Pair, silences: Silence[]): Stall | null {
  const before = pair.base.silences ?? [];
  const [longest] = withoutShared(silences, before);
  if (!longest || silences.length <= USUAL_RANK) return null;
  const usual = Math.max(silences[USUAL_RANK]?.seconds ?? 0, before[USUAL_RANK]?.seconds ?? 0);
  const [extra, gap] = [longest.seconds - usual, tokenGap(pair)];
  // With a request or two open, a silence may be one long answer. The tokens' own times tell.
  const longestAnswer = (moveIn(pair, "e2e.max")?.base ?? 0) / 1000;
  const standsOut = longest.seconds >= 2 * Math.max(usual, longest.inFlight > 2 ? 0 : longestAnswer);
  if (extra < LEAST_SECONDS || !(standsOut || (gap !== null && extra >= gap / 2000))) return null;
  const text = `The server stalled once, ${formatDuration(longest.from)} into the load: no request began or finished its answer for ${timeInWords(longest.seconds * 1000)}, with ${plural(longest.inFlight, "request")} in flight. The usual longest is ${timeInWords(usual * 1000)}.`;
  return { text, seconds: extra };
}

/** A summary has no times. A request that is preempted also waits between two tokens, while the others go on. */
function inSummary(pair: Pair): Stall | null {
  const [gap, longest] = [tokenGap(pair), moveIn(pair, "chunk_latency.max")];
  if (gap === null || !longest || pair.head.metrics.server_preemptions || restIsSlower(pair)) return null;
  const text = `Answers stalled: the longest wait between two tokens was ${against(longest, timeInWords, false)}.`;
  return { text, seconds: gap / 1000 };
}

/** What the run's own timeline saw: a stall to the end, or one in the server's log. */
function observed({ base, head }: Pair): Stall | null {
  const [before, stall] = [base, head].map(({ observations }) => observations.find(({ kind }) => kind === "stall"));
  if (!stall || before || stall.to === null) return null;
  return { text: stall.text, seconds: head.verdict === "fail" ? null : stall.to - stall.from };
}

/** The quickest requests are those that no stall touched. */
function restIsSlower(pair: Pair): boolean {
  return (moveIn(pair, "e2e.p25", "e2e.p10", "e2e.p50")?.ratio ?? 1) > 1 + pair.noise;
}

/** Whether it cost enough to matter, and enough to be the reason where the other requests are slower too. */
function isTheReason({ seconds }: Stall, pair: Pair, isWorse: boolean): boolean {
  if (seconds === null) return true;
  const share = seconds / (pair.head.metrics.duration ?? Number.POSITIVE_INFINITY);
  const lost = 1 - 1 / (centreOf(pair, "e2e")?.ratio ?? 1);
  if (restIsSlower(pair)) return share >= lost / (pair.head.requestRate ? 6 : 2);
  // Nothing else is slower, but a few seconds of a long run are no reason for a change of several percent.
  return share >= (isWorse ? Math.min(0.05, lost / 6) : 0.05);
}

export function stall(pair: Pair, isWorse: boolean): Finding {
  const { silences } = pair.head;
  const found = (silences && inRecords(pair, silences)) ?? observed(pair) ?? (silences ? null : inSummary(pair));
  if (!found) return { claims: [] };
  const quick = moveIn(pair, "e2e.p25");
  const rest = quick && `The quickest quarter of requests took up to ${against(quick, timeInWords)}.`;
  return {
    claims: [found.text, ...(rest ? [rest] : [])].map((text) => ({ topic: "stall", text })),
    reason: isTheReason(found, pair, isWorse) ? { cause: "stall", text: found.text } : undefined,
  };
}
