/** Small files in the tools' own layouts, for tests that need one with particular numbers. */
import { known } from "@/lib/util/collections";

export interface SampleLoad {
  model?: string;
  concurrency?: number;
  ok?: number;
  errored?: number;
  cancelled?: number;
  planned?: number;
  latency?: number;
}

const SERVER_ERROR = { code: 500, type: "Internal Server Error", message: "engine died" };
const CANCELLATION = { code: 499, type: "RequestCancellationError", message: "Request cancelled" };
/** 2026-05-13T21:00:00Z. */
const START_NS = 1_778_706_000e9;

/** AIPerf 0.8's summary of a load that was not streamed. */
export function summaryJson(load: SampleLoad = {}, overrides: object = {}): string {
  const { model = "acme/Tiny-1B", concurrency = 8, ok = 20, errored = 0, cancelled = 0, latency = 500 } = load;
  const failed = errored + cancelled;
  const successes = {
    request_throughput: { unit: "requests/sec", avg: concurrency * 2 },
    request_latency: { unit: "ms", avg: latency, p50: latency, p99: latency },
    request_count: { unit: "requests", avg: ok },
    output_token_throughput: { unit: "tokens/sec", avg: concurrency * 256 },
  };
  const summary = {
    aiperf_version: "0.8.0",
    ...(ok > 0 ? successes : {}),
    ...(failed > 0 ? { error_request_count: { unit: "requests", avg: failed } } : {}),
    input_config: {
      endpoint: { model_names: [model], type: "completions" },
      input: { prompt: { input_tokens: { mean: 64 }, output_tokens: { mean: 128 } } },
      loadgen: known({
        concurrency,
        request_count: load.planned ?? ok + failed,
        request_cancellation_rate: cancelled > 0 ? 10 : null,
      }),
    },
    was_cancelled: false,
    error_summary: [
      { error_details: SERVER_ERROR, count: errored },
      { error_details: CANCELLATION, count: cancelled },
    ].filter(({ count }) => count > 0),
    start_time: "2026-05-13T14:00:00.000000",
  };
  return JSON.stringify({ ...summary, ...overrides }, null, 2);
}

/** The per-request records of the same load. */
export function recordsJsonl({ ok = 20, errored = 0, cancelled = 0, latency = 500 }: SampleLoad = {}): string {
  const errors = [
    ...Array(ok).fill(undefined),
    ...Array(errored).fill(SERVER_ERROR),
    ...Array(cancelled).fill(CANCELLATION),
  ];
  const lines = errors.map((error, at) => ({
    metadata: {
      session_num: at,
      request_start_ns: START_NS + at * 1e8,
      request_end_ns: START_NS + at * 1e8 + latency * 1e6,
      benchmark_phase: "profiling",
      was_cancelled: error === CANCELLATION,
    },
    metrics: error
      ? { error_isl: { value: 64, unit: "tokens" } }
      : { request_latency: { value: latency, unit: "ms" }, output_sequence_length: { value: 128, unit: "tokens" } },
    error,
  }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

export function resultsJson(score: number, model = "acme/Tiny-1B", overrides: object = {}): string {
  const results = {
    results: { gsm8k: { alias: "gsm8k", "exact_match,flexible-extract": score } },
    "n-samples": { gsm8k: { original: 1319, effective: 1319 } },
    config: { model: "local-completions", model_args: `model=${model}`, limit: null },
  };
  return JSON.stringify({ ...results, ...overrides }, null, 2);
}

/** A report with each pytest id, and the XML inside its element. */
export function junitXml(...tests: [id: string, inside?: string][]): string {
  const cases = tests.map(([id, inside = ""]) => {
    const [file = "", name] = id.split("::");
    return `<testcase classname="${file.replace(".py", "").replaceAll("/", ".")}" name="${name}" time="1.5">${inside}</testcase>\n`;
  });
  return `<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest">\n${cases.join("")}</testsuite></testsuites>\n`;
}

export const CLEAN_LOG = "[05/13/2026-20:59:00] [TRT-LLM] [I] Loading\nINFO:     Application startup complete.\n";
export const FATAL_LOG = `${CLEAN_LOG}[05/13/2026-21:00:01] [TRT-LLM] [E] Encountered an error in forward function: CUDA out of memory\n`;
export const FAILURE = '<failure message="AssertionError: too many errors">trace</failure>';

export const disaggregatedTest = (name: string): string =>
  `disaggregated/test_disaggregated.py::test_disaggregated_stress_test[input8k-output1k-conc512-${name}_stress]`;
export const singleServerTest = (mode: string, model = "Tiny-1B"): string =>
  `stress_test/stress_test.py::test_run_stress_test[${model}_tp4-stress_time_180s_timeout_300s-GUARANTEED_NO_EVICT-${mode}]`;
