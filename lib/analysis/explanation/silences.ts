import type { Silence } from "@/lib/domain/explanation/silence";
import { REQUEST_CANCELLED, type RequestRecords } from "@/lib/domain/ingest/evidence";
import { sortedFinite } from "@/lib/util/statistics";

/** Enough to tell one or two stalls from the waves in which a batch finishes. */
const KEPT = 4;

/** A load's longest silences, the longest first. `from` is when it began, in epoch milliseconds. */
export function silencesIn({ status, start, end, ttft }: RequestRecords, from: number): Silence[] {
  // A cancellation is the client's doing, and no sign of life from the server.
  const answered = status.flatMap((each, at) =>
    each !== REQUEST_CANCELLED && (end[at] ?? Number.NaN) >= (start[at] ?? Number.NaN) ? at : [],
  );
  const timesOf = (time: (at: number) => number | undefined): number[] => answered.map((at) => time(at) ?? Number.NaN);
  const [starts, ends] = [sortedFinite(timesOf((at) => start[at])), sortedFinite(timesOf((at) => end[at]))];
  const signs = sortedFinite([...ends, ...timesOf((at) => (start[at] ?? 0) + (ttft[at] ?? Number.NaN))]);
  const longest: Silence[] = [];
  let [begun, ended, last] = [0, 0, Number.NEGATIVE_INFINITY];
  for (const time of signs) {
    while ((ends[ended] ?? time) < time) ended++;
    while ((starts[begun] ?? time) < time) begun++;
    // An idle server owes nothing until the next request is sent.
    const since = Math.max(last, starts[ended] ?? time);
    const seconds = Math.round(time - since) / 1000;
    if (seconds > (longest[KEPT - 1]?.seconds ?? 0)) {
      longest.push({ from: Math.round(since - from) / 1000, seconds, inFlight: begun - ended });
      longest.sort((a, b) => b.seconds - a.seconds).splice(KEPT);
    }
    last = time;
  }
  return longest;
}
