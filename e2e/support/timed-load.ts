/** Writes what AIPerf leaves of a load that runs for a set time. Times are seconds after `BEGAN`. */
import { BEGAN } from "../../lib/formats/server-log/fixtures/lines";

export interface TimedLoad {
  concurrency?: number;
  seconds?: number;
  grace?: number;
  /** How long a request takes, by when it was sent and its number. Infinity for one that never returns. */
  latency?: (start: number, index: number) => number;
  /** When the server stops answering for good. */
  wedgeAt?: number;
  summary?: object;
}

interface Sent {
  index: number;
  start: number;
  end: number;
}

const iso = (second: number): string => new Date(BEGAN + second * 1000).toISOString().slice(0, 23);

function send({ concurrency, seconds, latency, wedgeAt }: Required<TimedLoad>): Sent[] {
  const free = Array.from({ length: concurrency }, (_, user) => user / concurrency);
  const sent: Sent[] = [];
  for (let start = 0; start < seconds; start = Math.min(...free)) {
    const due = start + latency(start, sent.length);
    const end = due > wedgeAt ? Number.POSITIVE_INFINITY : due;
    free[free.indexOf(start)] = end;
    sent.push({ index: sent.length, start, end });
  }
  return sent;
}

function recordOf({ index, start, end }: Sent): string {
  const [startNs, endNs] = [start, end].map((second) => Math.round(BEGAN + second * 1000) * 1e6);
  const metadata = {
    session_num: index,
    request_start_ns: startNs,
    request_end_ns: endNs,
    benchmark_phase: "profiling",
  };
  return `${JSON.stringify({ metadata, metrics: { request_latency: { value: (end - start) * 1000, unit: "ms" } } })}\n`;
}

export function timedLoad(given: TimedLoad = {}): Record<string, string> {
  const steady = (_start: number, index: number): number => 4 + (index % 7) / 5;
  const load = { concurrency: 8, seconds: 600, grace: 30, latency: steady, wedgeAt: 1e9, summary: {}, ...given };
  const { concurrency, seconds, grace } = load;
  const sent = send(load);
  const done = sent.filter(({ end }) => end <= seconds + grace).sort((a, b) => a.end - b.end);
  const [cutOff, span] = [sent.length - done.length, done.at(-1)?.end ?? 0];
  const elapsed = cutOff > 0 ? seconds + grace : span;
  const latencies = done.map(({ start, end }) => (end - start) * 1000).sort((a, b) => a - b);
  const at = (share: number): number | undefined => latencies[Math.floor((latencies.length - 1) * share)];
  const successes = {
    request_count: { unit: "requests", avg: done.length },
    request_throughput: { unit: "requests/sec", avg: done.length / span },
    benchmark_duration: { unit: "sec", avg: span },
    request_latency: { unit: "ms", avg: at(0.5), p50: at(0.5), p90: at(0.9), p99: at(0.99), max: at(1) },
  };
  const summary = {
    aiperf_version: "0.13.0",
    ...(done.length > 0 ? successes : {}),
    input_config: {
      models: { items: [{ name: "acme/Tiny-1B" }] },
      phases: [{ kind: "profiling", type: "concurrency", concurrency, duration: seconds, grace_period: grace }],
    },
    error_summary: [],
    start_time: iso(0),
    end_time: iso(elapsed),
    ...load.summary,
  };
  const line = (second: number, text: string): string =>
    `${iso(second).replace("T", " ")} - PhaseRunner - NOTICE - Phase profiling ${text}\n`;
  const timedOut = `timed out, cancelling all credits. Stats: sent=${sent.length}, completed=${done.length}, cancelled=0, in_flight=${cutOff}`;
  return {
    "profile_export_aiperf.json": JSON.stringify(summary),
    ...(done.length > 0 ? { "profile_export.jsonl": done.map(recordOf).join("") } : {}),
    "logs/aiperf.log": [
      line(0, `(profiling) started | target: ${seconds}.0s duration`),
      cutOff > 0 ? line(elapsed, timedOut) : "",
      line(
        elapsed,
        `(profiling) complete | completed=${done.length}, cancelled=${cutOff}, errors=0 | elapsed=${elapsed}s`,
      ),
    ].join(""),
  };
}
