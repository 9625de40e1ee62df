/** Any number of requests, as the few hundred numbers and rows that their pictures need. */
import { range } from "es-toolkit";
import { sortedIndex } from "es-toolkit/compat";
import type { RequestMeasures } from "@/lib/domain/ingest/evidence";
import { histogramOf } from "@/lib/domain/latencies/histogram";
import type { RequestLatencies } from "@/lib/domain/latencies/latencies";
import { REQUEST_LATENCIES, SLOWEST } from "@/lib/domain/latencies/requests";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { median, percentileOfSorted, sortedFinite } from "@/lib/util/statistics";

const [SAMPLED, STRETCHES, INPUT_RANGES, LEAST_PER_MEDIAN] = [500, 40, 12, 8];
/** How far the mean TPOT of the records may be from the tool's own, before they are taken to mean something else. */
const TPOT_AGREEMENT = 0.05;

/** Closer and closer toward 100, so that they are evenly spread on an axis of nines. */
const PERCENTILES = [
  ...[0, 1, ...range(5, 90, 5), 87.5, 90],
  ...[1, 10, 100, 1000, 10_000].flatMap((tenth) => [7.5, 5, 4, 3, 2, 1.5, 1].map((left) => 100 - left / tenth)),
].map((percentile) => Number(percentile.toFixed(5)));

const rounded = (value: number): number => Number(value.toPrecision(6));

function percentilesOf(sorted: Float64Array): [number, number][] {
  // Past p99, a percentile needs a request beyond it.
  const known = PERCENTILES.filter((each) => each <= 99 || sorted.length * (100 - each) >= 100 - 1e-6);
  return [...known, 100].map((each) => [each, rounded(percentileOfSorted(sorted, each / 100))]);
}

/** Requests by their `x`, in up to `most` groups of about one size. Those with an equal `x` stay together. */
function groupsAlong(x: number[], requests: number[], most: number): { x: number; requests: number[] }[] {
  const sorted = sortedFinite(requests.map((at) => x[at] ?? Number.NaN));
  const size = Math.max(1, Math.min(most, Math.floor(sorted.length / LEAST_PER_MEDIAN)));
  const tops = range(1, size).map((group) => sorted[Math.floor((group * sorted.length) / size) - 1] ?? 0);
  const groups = range(size).map((): number[] => []);
  for (const at of requests) if (Number.isFinite(x[at])) groups[sortedIndex(tops, x[at])]?.push(at);
  return groups
    .filter((own) => own.length > 0)
    .map((own) => ({ x: median(own.map((at) => x[at] ?? Number.NaN)), requests: own }));
}

/** One from each of `SAMPLED` equal parts. The place within a part moves on, so that no rhythm of the load is missed. */
function evenSample(requests: number[]): number[] {
  if (requests.length <= SAMPLED) return requests;
  const place = (part: number): number => ((part + ((part * 0.618034) % 1)) * requests.length) / SAMPLED;
  return range(SAMPLED).flatMap((part) => requests[Math.floor(place(part))] ?? []);
}

function slowestOf(values: number[], requests: number[], count: number): number[] {
  const valueAt = (at: number | undefined): number => values[at ?? -1] ?? Number.NEGATIVE_INFINITY;
  const slowest: number[] = [];
  for (const at of requests) {
    if (!(valueAt(at) > valueAt(slowest[count - 1]))) continue;
    slowest.push(at);
    slowest.sort((a, b) => valueAt(b) - valueAt(a)).splice(count);
  }
  return slowest;
}

/** Tools count tokens in their own ways, and a curve must not contradict the table beside it. */
function agreedTpot({ tpot }: RequestMeasures, metrics: Metrics): number[] {
  const known = tpot.filter(Number.isFinite);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  return Math.abs(mean / (metrics["tpot.mean"] ?? Number.NaN) - 1) <= TPOT_AGREEMENT ? tpot : [];
}

/** Null where no request succeeded. `metrics` are the run's own. */
export function summariseLatencies(
  measures: RequestMeasures,
  file: string | null,
  metrics: Metrics,
): RequestLatencies | null {
  const requests = range(measures.e2e.length).filter((at) => Number.isFinite(measures.e2e[at]));
  if (requests.length === 0) return null;
  const [began = Number.NaN] = sortedFinite(measures.start);
  const sentAt = measures.start.map((start) => (start - began) / 1000);
  const position = range(1, measures.e2e.length + 1);
  const stretches = groupsAlong(Number.isFinite(began) ? sentAt : position, requests, STRETCHES);
  const inputRanges = groupsAlong(measures.inputTokens, requests, INPUT_RANGES);
  const own = { ...measures, tpot: agreedTpot(measures, metrics) };
  const chosen = new Set(evenSample(requests));
  const latencies: RequestLatencies["latencies"] = {};
  for (const name of REQUEST_LATENCIES) {
    const [values, sorted] = [own[name], sortedFinite(own[name])];
    if (sorted.length === 0) continue;
    const medians = (groups: typeof stretches): [number, number][] =>
      groups
        .map((group): [number, number] => [group.x, median(group.requests.map((at) => values[at] ?? Number.NaN))])
        .flatMap(([x, y]) => (Number.isFinite(y) ? [[rounded(x), rounded(y)]] : []));
    const [byTime, byInput] = [medians(stretches), medians(inputRanges)];
    latencies[name] = { percentiles: percentilesOf(sorted), histogram: histogramOf(sorted), byTime, byInput };
    const peaks = stretches.flatMap((stretch) => slowestOf(values, stretch.requests, 1));
    for (const at of [...slowestOf(values, requests, SLOWEST), ...peaks]) chosen.add(at);
  }
  const rows = [...chosen].sort((a, b) => a - b);
  const column = (values: number[], round = rounded): (number | null)[] =>
    rows.map((at) => (Number.isFinite(values[at]) ? round(values[at] ?? 0) : null));
  const sample = {
    position: rows.map((at) => at + 1),
    line: column(own.line, Math.round),
    sentAt: column(sentAt),
    inputTokens: column(own.inputTokens, Math.round),
    outputTokens: column(own.outputTokens, Math.round),
    ttft: column(own.ttft),
    tpot: column(own.tpot),
    e2e: column(own.e2e),
  };
  return { requests: requests.length, file, latencies, sample };
}
