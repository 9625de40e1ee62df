import type { Silence } from "@/lib/domain/explanation/silence";
import { REQUEST_CANCELLED, type RequestRecords } from "@/lib/domain/ingest/evidence";
import { sortedFinite } from "@/lib/util/statistics";

/** Enough to tell one or two stalls from the waves in which a batch finishes. */
const KEPT = 4;

/** How many of these sorted times lie before a time that only grows. */
function counterOf(times: number[]): (before: number) => number {
  const sorted = sortedFinite(times);
  let count = 0;
  return (before) => {
    while ((sorted[count] ?? before) < before) count++;
    return count;
  };
}

const longestFirst = (a: Silence, b: Silence): number => b.seconds - a.seconds;

/**
 * A load's longest silences, the longest first: some in which answers were under way, and some in which none was.
 * `from` is when the load began, in epoch milliseconds.
 */
export function silencesIn({ status, start, end, ttft }: RequestRecords, from: number): Silence[] {
  const requests = status
    .map((each, at) => {
      const [sent = Number.NaN, ended = Number.NaN] = [start[at], end[at]];
      return { each, sent, ended, first: Math.min(ended, sent + (ttft[at] ?? Number.NaN)) };
    })
    // A cancellation is the client's doing, and no sign of life from the server.
    .filter(({ each, sent, ended }) => each !== REQUEST_CANCELLED && ended >= sent);
  const streamed = requests.filter(({ first }) => first >= 0);
  const [starts, ends] = [sortedFinite(requests.map(({ sent }) => sent)), requests.map(({ ended }) => ended)];
  const firsts = streamed.map(({ first }) => first);
  const [sent, ended, begun] = [counterOf([...starts]), counterOf(ends), counterOf(firsts)];
  const streamsEnded = counterOf(streamed.map((request) => request.ended));
  const [midAnswer, beforeAnswers]: [Silence[], Silence[]] = [[], []];
  let last = Number.NEGATIVE_INFINITY;
  for (const time of sortedFinite([...ends, ...firsts])) {
    const [finished, answering] = [ended(time), begun(time) - streamsEnded(time)];
    // An idle server owes nothing until the next request is sent.
    const since = Math.max(last, starts[finished] ?? time);
    const [seconds, kept] = [Math.round(time - since) / 1000, answering > 0 ? midAnswer : beforeAnswers];
    if (seconds > (kept[KEPT - 1]?.seconds ?? 0)) {
      kept.push({
        from: Math.round(since - from) / 1000,
        seconds,
        inFlight: sent(time) - finished,
        answering,
        finished,
      });
      kept.sort(longestFirst).splice(KEPT);
    }
    last = time;
  }
  return [...midAnswer, ...beforeAnswers].sort(longestFirst);
}
