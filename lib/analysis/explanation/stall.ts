/** One stall, as against a server that is slower throughout. */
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

/** The quickest requests are those that no stall touched. */
function restIsSlower(pair: Pair): boolean {
  return (moveIn(pair, "e2e.p25", "e2e.p10", "e2e.p50")?.ratio ?? 1) > 1 + pair.noise;
}

/** In seconds, the longest wait between two tokens, where it is far beyond the base's longest and this run's usual. */
function tokenGap(pair: Pair): number | null {
  const [longest, usual] = [moveIn(pair, "chunk_latency.max"), centreOf(pair, "chunk_latency")];
  if (!longest || !usual || longest.head - longest.base < LEAST_SECONDS * 1000) return null;
  return longest.ratio >= 3 && longest.head >= 10 * usual.head ? longest.head / 1000 : null;
}

/** The head's longest silence of one sort, and how long such a silence is by nature. */
function longestOf(pair: Pair, isOfSort: (silence: Silence) => boolean): { longest: Silence; usual: number } | null {
  const [base = [], head = []] = [pair.base, pair.head].map(({ silences }) => silences?.filter(isOfSort));
  // Before the first answer, a server is warming up.
  const [before, longest] = [base, head].map((silences) => silences.find(({ finished }) => finished > 0));
  // One that is among the three longest recurs. In a run that is slower throughout, so does one of the two longest.
  const recurring = head[restIsSlower(pair) ? 1 : 2];
  return longest ? { longest, usual: Math.max(recurring?.seconds ?? 0, before?.seconds ?? 0) } : null;
}

function silenceInWords({ from, seconds, inFlight }: Silence, usual: number): Stall {
  const text = `The server stalled ${formatDuration(from)} into the load: for ${timeInWords(seconds * 1000)} no answer began or ended, with ${plural(inFlight, "request")} in flight. Up to ${timeInWords(usual * 1000)} is usual.`;
  return { text, seconds: seconds - usual };
}

/** A batch that decodes in step is silent for as long as its answers take, so the tokens' own times may have to tell. */
function amidAnswers(pair: Pair): Stall | null {
  const found = longestOf(pair, () => true);
  if (!found) return null;
  const { longest, usual } = found;
  // With a request or two open, a silence may be one long answer.
  const oneAnswer = longest.inFlight > 2 ? 0 : (moveIn(pair, "e2e.max")?.base ?? 0) / 1000;
  const extra = longest.seconds - usual;
  const standsOut = (extra >= usual && longest.seconds > oneAnswer) || extra >= (tokenGap(pair) ?? Number.NaN) / 2;
  return usual > 0 && extra >= LEAST_SECONDS && standsOut ? silenceInWords(longest, usual) : null;
}

/** While no answer is under way, a silence is a time with no token at all. */
function beforeAnswers(pair: Pair): Stall | null {
  const [found, first] = [longestOf(pair, ({ answering }) => answering === 0), moveIn(pair, "ttft.p50")];
  const slowest = moveIn(pair, "ttft.max");
  if (!found || !first || !slowest || slowest.ratio < 1.5) return null;
  const usual = Math.max(found.usual, first.head / 1000);
  return found.longest.seconds >= Math.max(3 * usual, usual + LEAST_SECONDS)
    ? silenceInWords(found.longest, usual)
    : null;
}

/** What the run's own timeline saw: a stall that never ended, or one in the server's log. */
function observed({ base, head }: Pair): Stall | null {
  const [before, stall] = [base, head].map(({ observations }) => observations.find(({ kind }) => kind === "stall"));
  if (!stall || before || stall.to === null) return null;
  const neverEnded = head.gates.some(({ name, status }) => name === "liveness" && status === "fail");
  return { text: stall.text, seconds: neverEnded ? null : stall.to - stall.from };
}

/** A summary has no times, only its extremes. A preempted request also waits long, but the others go on meanwhile. */
function inSummary(pair: Pair): Stall | null {
  const { head } = pair;
  if (head.silences || head.metrics.server_preemptions || restIsSlower(pair)) return null;
  const [seconds, gap] = [tokenGap(pair), moveIn(pair, "chunk_latency.max")];
  if (seconds && gap)
    return {
      text: `Answers stalled: the longest wait between two tokens was ${against(gap, timeInWords, false)}.`,
      seconds,
    };
  const [slowest, rate] = [moveIn(pair, "e2e.max"), moveIn(pair, "request_throughput")];
  if (!slowest || !rate || slowest.ratio < 2 || head.requestRate) return null;
  // Where the whole load lost the time that its slowest request did, nobody was served meanwhile.
  const [extra, lost] = [(slowest.head - slowest.base) / 1000, (head.metrics.duration ?? 0) * (1 - rate.ratio)];
  if (extra < LEAST_SECONDS || lost < extra / 2 || lost > 2 * extra) return null;
  const text = `The server stalled: the slowest request took ${against(slowest, timeInWords, false)}, and the whole load lost ${timeInWords(lost * 1000)}.`;
  return { text, seconds: extra };
}

/** Whether it cost enough of the load to be the reason. At a set rate, the backlog that follows costs more again. */
function isTheReason({ seconds }: Stall, pair: Pair, isWorse: boolean): boolean {
  if (seconds === null) return true;
  const share = seconds / (pair.head.metrics.duration ?? Number.POSITIVE_INFINITY);
  const lost = 1 - 1 / (centreOf(pair, "e2e")?.ratio ?? 1);
  if (restIsSlower(pair)) return share >= lost / (pair.head.requestRate ? 6 : 2);
  return share >= (isWorse ? Math.min(0.05, lost / 6) : 0.05);
}

export function stall(pair: Pair, isWorse: boolean): Finding {
  const found = amidAnswers(pair) ?? beforeAnswers(pair) ?? observed(pair) ?? inSummary(pair);
  if (!found) return { claims: [] };
  const middle = moveIn(pair, "e2e.p50");
  const rest = middle ? [`The median request took ${against(middle, timeInWords)}.`] : [];
  return {
    claims: [found.text, ...rest].map((text) => ({ topic: "stall", text })),
    reason: isTheReason(found, pair, isWorse) ? { cause: "stall", text: found.text } : undefined,
  };
}
