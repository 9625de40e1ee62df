import { range } from "es-toolkit";
import type { Silence } from "@/lib/domain/explanation/silence";
import { REQUEST_CANCELLED, type RequestRecords } from "@/lib/domain/ingest/evidence";
import { sortedFinite } from "@/lib/util/statistics";

/** Enough to tell one or two stalls from the waves in which a batch finishes. */
const KEPT = 4;

/** How many of these sorted times lie before a time that only grows. */
function counterOf(sorted: Float64Array): (before: number) => number {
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
  const timeOf =
    (times: number[]) =>
    (at: number): number =>
      times[at] ?? Number.NaN;
  const [sentAt, endedAt, waited] = [timeOf(start), timeOf(end), timeOf(ttft)];
  const firstAt = (at: number): number => Math.min(endedAt(at), sentAt(at) + waited(at));
  // A cancellation is the client's doing, and no sign of life from the server.
  const requests = range(status.length).filter((at) => status[at] !== REQUEST_CANCELLED && endedAt(at) >= sentAt(at));
  const streamed = requests.filter((at) => firstAt(at) >= 0);
  const [starts, ends, firsts] = [sortedFinite(requests.map(sentAt)), requests.map(endedAt), streamed.map(firstAt)];
  const [sent, ended, begun] = [counterOf(starts), counterOf(sortedFinite(ends)), counterOf(sortedFinite(firsts))];
  const streamsEnded = counterOf(sortedFinite(streamed.map(endedAt)));
  const [midAnswer, beforeAnswers]: [Silence[], Silence[]] = [[], []];
  let last = Number.NEGATIVE_INFINITY;
  for (const time of sortedFinite(ends.concat(firsts))) {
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
