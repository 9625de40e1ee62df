import { range, sumBy } from "es-toolkit";
import { REQUEST_CANCELLED, REQUEST_ERRORED, type RequestRecords } from "@/lib/domain/ingest/evidence";
import type { Observation } from "@/lib/domain/runs/run";
import type { Timeline } from "@/lib/domain/runs/timeline";
import { isPresent } from "@/lib/util/collections";
import { formatCount, formatDuration, formatNumber, formatPercent, plural } from "@/lib/util/display";
import { median, percentileOfSorted, sortedFinite } from "@/lib/util/statistics";
import { listInWords } from "@/lib/util/text";

/** A request that the server answered, well or badly. Times are seconds after the load began. */
export interface Answer {
  start: number;
  end: number;
  failed: boolean;
  latency: number;
}

export const answersOf = (records: RequestRecords, from: number): Answer[] => endedRequests(records, from, false);
export const cancellationsOf = (records: RequestRecords, from: number): Answer[] => endedRequests(records, from, true);

function endedRequests(records: RequestRecords, from: number, cancelled: boolean): Answer[] {
  const answers: Answer[] = [];
  records.status.forEach((status, index) => {
    const end = ((records.end[index] ?? Number.NaN) - from) / 1000;
    if ((status === REQUEST_CANCELLED) !== cancelled || Number.isNaN(end)) return;
    const start = ((records.start[index] ?? Number.NaN) - from) / 1000;
    answers.push({
      start,
      end,
      failed: status === REQUEST_ERRORED,
      latency: (records.e2e[index] ?? Number.NaN) / 1000,
    });
  });
  return answers.sort((a, b) => a.end - b.end);
}

const LEAST_STALL_SECONDS = 2;
const LEAST_PAUSE_SECONDS = 5;

export const SEVERAL = 4;

/** An HTTP error is stamped as ending when it began. Several that were sent just before a silence waited through it. */
function waitingThrough(answers: Answer[], from: number, to: number, usualSeconds: number): number {
  const unended = sumBy(answers, ({ start, end, failed }) =>
    Number(failed && end === start && start <= from && start >= from - usualSeconds),
  );
  const open = sumBy(answers, ({ start, end }) => Number(start <= (from + to) / 2 && end >= to));
  return open + (unended >= SEVERAL ? unended : 0);
}

/** Silences with requests waiting that are far longer than a request takes, the longest first. */
export function pausesIn(answers: Answer[]): { from: number; to: number; waiting: number }[] {
  const latencies = sortedFinite(answers.map(({ latency }) => latency));
  if (latencies.length < 5) return [];
  const [usual, slow] = [percentileOfSorted(latencies, 0.5), percentileOfSorted(latencies, 0.9)];
  const gaps = answers.slice(1).map(({ end }, index) => end - (answers[index]?.end ?? 0));
  const lengths = sortedFinite(gaps);
  // Where requests queue, answers come far more often than each takes. Waves of them are gaps too, and recur.
  const rare = Math.max(2 * usual, 4 * (lengths[lengths.length - 1 - Math.ceil(lengths.length / 10)] ?? 0));
  const least = Math.max(LEAST_STALL_SECONDS, Math.min(4 * usual, Math.max(rare, LEAST_PAUSE_SECONDS)));
  return (
    range(gaps.length)
      .filter((index) => (gaps[index] ?? 0) > least)
      .map((index) => ({ from: answers[index]?.end ?? 0, to: answers[index + 1]?.end ?? 0 }))
      .sort((a, b) => b.to - b.from - (a.to - a.from))
      .slice(0, 20)
      .map(({ from, to }) => ({ from, to, waiting: waitingThrough(answers, from, to, slow) }))
      // With only a request or two open, a silence may be just one long answer.
      .filter(({ from, to, waiting }) => waiting >= SEVERAL || (waiting > 0 && to - from >= 4 * slow))
  );
}

export function stall(answers: Answer[]): Observation | null {
  const [longest] = pausesIn(answers);
  if (!longest) return null;
  const { from, to, waiting } = longest;
  const resumed = answers.some((answer) => !answer.failed && answer.end >= to);
  const text = `The run stalled at ${formatDuration(from)}: nothing finished for ${formatDuration(to - from)}, with ${plural(waiting, "request")} in flight${resumed ? "" : ", and none succeeded again"}.`;
  return { kind: "stall", text, from, to };
}

/** Requests that never return leave no record, so a hang at the end shows only as records that stop. */
export function recordsStop(last: number, missing: number, logsEnd: number | null): Observation | null {
  if (missing === 0) return null;
  const quiet = logsEnd !== null && logsEnd - last > 60 ? logsEnd - last : null;
  const never = `${plural(missing, "planned request was", "planned requests were")} never recorded`;
  const text = quiet
    ? `The run stalled at ${formatDuration(last)}: the server's log goes on for another ${formatDuration(quiet)} with nothing finishing, and ${never}.`
    : `The records stop at ${formatDuration(last)}, and ${never}: the load stalled or was cut off there.`;
  return { kind: "stall", text, from: last, to: quiet ? logsEnd : null };
}

export function startOfErrors(answers: Answer[]): Observation | null {
  const first = answers.findIndex(({ failed }) => failed);
  if (first < 0) return null;
  // The storm is the stretch in which failures most outnumber successes.
  let [best, current] = [
    { lead: 0, from: 0, to: 0 },
    { lead: 0, from: 0, to: 0 },
  ];
  answers.forEach(({ failed }, index) => {
    current =
      current.lead > 0
        ? { ...current, lead: current.lead + (failed ? 1 : -1), to: index }
        : { lead: failed ? 1 : 0, from: index, to: index };
    if (current.lead > best.lead) best = current;
  });
  const storm = best.lead >= 10;
  const stretch = storm ? answers.slice(best.from, best.to + 1) : answers.slice(first);
  const [from, to] = [stretch[0]?.end ?? 0, stretch.at(-1)?.end ?? 0];
  const failures = sumBy(stretch, ({ failed }) => Number(failed));
  const lasted = !storm || best.to >= answers.length - 1;
  const share =
    failures === stretch.length
      ? `all ${plural(failures, "request")}`
      : `${formatCount(failures)} of ${plural(stretch.length, "request")} (${formatPercent(failures / stretch.length)})`;
  const stray = sumBy(answers.slice(0, storm ? best.from : 0), ({ failed }) => Number(failed));
  const text = `${stray > 0 ? `After ${plural(stray, "scattered error")}, a storm of errors` : "Errors"} began at ${formatDuration(from)}: ${share} failed ${lasted ? "from then on" : `until ${formatDuration(to)}`}.`;
  return { kind: "errors", text, from, to: storm ? to : null };
}

const PARTS = 5;

/** Medians of five stretches in turn, if each is above the one before. The ramps at both ends are left out. */
function steadyRise(values: number[], leastPerPart: number): { first: number; midway: number; last: number } | null {
  const middle = values.slice(Math.floor(values.length * 0.15), Math.ceil(values.length * 0.97));
  const size = Math.floor(middle.length / PARTS);
  if (size < leastPerPart) return null;
  const medians = Array.from({ length: PARTS }, (_, part) => median(middle.slice(part * size, (part + 1) * size)));
  const rising = medians.every((value, part) => value >= (medians[part - 1] ?? 0) * 0.98);
  return rising ? { first: medians[0] ?? 0, midway: medians[2] ?? 0, last: medians.at(-1) ?? 0 } : null;
}

export function latencyDrift(answers: Answer[], mostInFlight: number): Observation | null {
  const succeeded = answers.filter(({ failed, latency }) => !failed && latency >= 0);
  // Requests sent in one burst finish in order of latency, which is queueing and not drift.
  const rise =
    succeeded.length >= 4 * mostInFlight
      ? steadyRise(
          succeeded.toSorted((a, b) => a.start - b.start).map(({ latency }) => latency),
          10,
        )
      : null;
  if (!rise || rise.last < rise.first * 1.25) return null;
  const text = `Latency drifted upward: the median rose from ${formatNumber(rise.first * 1000)} ms to ${formatNumber(rise.last * 1000)} ms over the run.`;
  return { kind: "latency-drift", text, from: 0, to: null };
}

/** Workers that drift within the first buckets, the fullest first. A wedged cache only stays as it was. */
export function driftingWorkers(
  gauges: Timeline["gauges"],
  buckets: number,
): { worker: string; first: number; last: number }[] {
  const drifting = gauges.flatMap(({ worker, kvCacheUse }) => {
    const rise = steadyRise(kvCacheUse.slice(0, buckets).filter(isPresent), 2);
    // A cache that fills and then holds its level is not leaking, unless that level is full.
    const goesOn = rise && (rise.last - rise.midway > (rise.last - rise.first) / 5 || rise.last > 0.98);
    return rise && goesOn && rise.last - rise.first >= 0.1 ? [{ worker, ...rise }] : [];
  });
  return drifting.sort((a, b) => b.last - a.last);
}

export function kvDrift(drifting: ReturnType<typeof driftingWorkers>): Observation | null {
  const [worst, ...others] = drifting;
  if (!worst) return null;
  const too =
    others.length > 0
      ? ` It did on ${listInWords(
          others.map(({ worker }) => worker),
          16,
        )} too.`
      : "";
  const text = `KV-cache use on ${worst.worker} drifted upward, from ${formatPercent(worst.first)} to ${formatPercent(worst.last)}, which may be a leak.${too}`;
  return { kind: "kv-drift", text, from: 0, to: null };
}
