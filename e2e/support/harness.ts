/** Writes the files that the TensorRT-LLM harness leaves. Times are seconds after `BEGAN`. */
import { BEGAN } from "../../lib/formats/server-log/fixtures/lines";

export interface Request {
  start: number;
  seconds: number;
  fate: "ok" | "cancelled" | "refused" | "dropped";
}

/** Each of `concurrency` users sends a request when its last one ends. `shape` says what becomes of it. */
export function closedLoop(count: number, concurrency: number, shape = (_start: number, _index: number) => ({})) {
  const free = Array.from({ length: concurrency }, (_, user) => user / concurrency);
  return Array.from({ length: count }, (_, index): Request => {
    const user = free.indexOf(Math.min(...free));
    const start = free[user];
    const request: Request = { start, seconds: 1 + ((index * 7919) % 100) / 500, fate: "ok", ...shape(start, index) };
    free[user] += request.seconds;
    return request;
  });
}

const ERRORS = {
  cancelled: { code: 499, type: "RequestCancellationError", message: "Request cancelled" },
  refused: { code: 500, type: "Internal Server Error", message: "LLM is shutting down" },
  dropped: { type: "ClientPayloadError", message: "Response payload is not completed" },
};

/** As AIPerf stamps them: a cancelled record starts when it was cancelled, and a refused one ends as it starts. */
export function records(requests: Request[]) {
  const ns = (second: number) => (BEGAN + Math.round(second * 1000)) * 1e6;
  const line = ({ start, seconds, fate }: Request) => {
    const stamped = fate === "cancelled" ? start + seconds : start;
    const metadata = {
      credit_issued_ns: ns(start),
      request_start_ns: ns(stamped),
      request_end_ns: ns(fate === "refused" ? start : stamped + seconds),
      benchmark_phase: "profiling",
      was_cancelled: fate === "cancelled",
    };
    const metrics = {
      request_latency: { value: seconds * 1000, unit: "ms" },
      output_sequence_length: { value: 100, unit: "tokens" },
    };
    return JSON.stringify(fate === "ok" ? { metadata, metrics } : { metadata, metrics: {}, error: ERRORS[fate] });
  };
  return `${requests.map(line).join("\n")}\n`;
}

/** An AIPerf 0.8 artifact folder. */
export function aiperfFolder(folder: string, requests: Request[], { model, concurrency, isl, osl, start = 0 }) {
  const counted = (fate: string) => requests.filter((request) => request.fate === fate).length;
  const summary = {
    aiperf_version: "0.8.0",
    start_time: new Date(BEGAN + start * 1000).toISOString().slice(0, 19),
    request_count: { unit: "requests", avg: counted("ok") },
    request_latency: { unit: "ms", avg: 1100, p50: 1100 },
    output_token_throughput: { unit: "tokens/sec", avg: 90 * concurrency },
    error_summary: Object.entries(ERRORS)
      .map(([fate, details]) => ({ error_details: details, count: counted(fate) }))
      .filter(({ count }) => count > 0),
    input_config: {
      endpoint: { model_names: [model] },
      input: { prompt: { input_tokens: { mean: isl }, output_tokens: { mean: osl } } },
      loadgen: { concurrency, request_count: requests.length, request_cancellation_rate: counted("cancelled") && 10 },
    },
  };
  return {
    [`${folder}/profile_export_aiperf.json`]: JSON.stringify(summary, null, 2),
    [`${folder}/profile_export.jsonl`]: records(requests.map((each) => ({ ...each, start: each.start + start }))),
  };
}

export function gsm8kTable(score: number) {
  return [
    "|Tasks|Version|     Filter     |n-shot|  Metric   |   |Value |   |Stderr|",
    "|-----|------:|----------------|-----:|-----------|---|-----:|---|-----:|",
    `|gsm8k|      3|flexible-extract|     5|exact_match|↑  |${score.toFixed(4)}|±  |0.0110|`,
    "|     |       |strict-match    |     5|exact_match|↑  |0.1000|±  |0.0080|",
    "",
  ].join("\n");
}

export function junit(id: string, { failure = "", skipped = "", output = "", seconds = 600 } = {}) {
  const [file, name] = id.split("::");
  const text = (raw: string) => raw.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return [
    '<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" timestamp="2026-05-13T20:58:00">',
    `<testcase classname="${file.replace(/\.py$/, "").replaceAll("/", ".")}" name="${text(name)}" time="${seconds}">`,
    failure && `<failure message="${text(failure)}"/>`,
    skipped && `<skipped message="${text(skipped)}"/>`,
    output && `<system-out>${text(output)}</system-out>`,
    "</testcase></testsuite></testsuites>",
  ].join("");
}
