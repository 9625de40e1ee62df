/** Writes lm-eval's, pytest's and TensorRT-LLM's own output for the demo. */
import type { Random } from "./random";

const GSM8K_QUESTIONS = 1319;

export function gsm8kResults(model: string, accuracy: number, random: Random, samples = GSM8K_QUESTIONS): string {
  const flexible = Math.round(Math.min(1, accuracy * random.jitter(0.002)) * samples) / samples;
  const filters = Object.entries({
    "strict-match": Math.round(flexible * 0.996 * samples) / samples,
    "flexible-extract": flexible,
  });
  const scores = filters.flatMap(([filter, value]) => [
    [`exact_match,${filter}`, value],
    [`exact_match_stderr,${filter}`, Math.sqrt((value * (1 - value)) / (samples - 1))],
  ]);
  const config = {
    model: "local-completions",
    model_args: `model=${model},base_url=http://localhost:8000/v1/completions`,
    limit: samples < GSM8K_QUESTIONS ? samples : null,
  };
  return JSON.stringify(
    {
      results: { gsm8k: { alias: "gsm8k", ...Object.fromEntries(scores) } },
      "n-shot": { gsm8k: 5 },
      "n-samples": { gsm8k: { original: GSM8K_QUESTIONS, effective: samples } },
      config,
      lm_eval_version: "0.4.10",
    },
    null,
    2,
  );
}

export interface TestEnding {
  tag: "failure" | "error" | "skipped";
  message: string;
}

export function junitReport(test: string, seconds: number, ending?: TestEnding, output = ""): string {
  const [file = "", name] = test.split("::");
  const escaped = (text: string): string =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
  const body = `${ending ? `<${ending.tag} message="${escaped(ending.message)}"/>` : ""}${output && `<system-out>${escaped(output)}</system-out>`}`;
  return `<?xml version="1.0" encoding="utf-8"?>\n<testsuites><testsuite name="pytest" tests="1"><testcase classname="${file.slice(0, -3).replaceAll("/", ".")}" name="${name}" time="${seconds.toFixed(1)}">${body}</testcase></testsuite></testsuites>\n`;
}

export interface LogStory {
  /** When the load began, in epoch milliseconds. Every other time is in seconds after it. */
  startedAt: number;
  until: number;
  /** KV-cache use at a time, or null once the worker has stopped iterating. The proxy has none. */
  kvCacheUse?(seconds: number): number | null;
  /** `{stamp}` in a text becomes the logger's prefix. */
  events?: [seconds: number, text: string][];
  shutsDown?: boolean;
}

const STATISTICS_LINES = 130;

export function serverLog(
  { startedAt, until, kvCacheUse, events = [], shutsDown = true }: LogStory,
  random: Random,
): string {
  const startup = Math.round(210 * random.jitter(0.03));
  const iterations = Array.from({ length: kvCacheUse ? STATISTICS_LINES : 0 }, (_, index): [number, string][] => {
    const seconds = (until * index) / STATISTICS_LINES;
    const use = kvCacheUse?.(seconds) ?? null;
    const statistics = `iter = ${index * 400 + 1}, global_rank = 0, rank = 0, num_scheduled_requests = 128, kv_cache_util = ${Math.min(1, (use ?? 0) * random.jitter(0.015)).toFixed(3)}, host_step_time = 21.4ms`;
    return use === null ? [] : [[seconds, `{stamp} [I] ${statistics}`]];
  }).flat();
  const entries: [number, string][] = [
    [-startup - 20, "[TensorRT-LLM] TensorRT LLM version: 1.3.0.dev0+synthetic\n{stamp} [I] Using the PyTorch backend"],
    [-90, "{stamp} [W] Attention workspace size is not enough, so it is increased"],
    [
      -20,
      "{stamp} [I] get signal from executor worker\nINFO:     Started server process [4211]\nINFO:     Application startup complete.",
    ],
    ...iterations,
    ...events,
    ...(shutsDown
      ? [
          [
            until + 30,
            "{stamp} [I] Stopping the executor\nINFO:     Shutting down\nINFO:     Application shutdown complete.",
          ] as [number, string],
        ]
      : []),
  ];
  const stamp = (seconds: number): string =>
    new Date(startedAt + seconds * 1000)
      .toISOString()
      .replace(/(\d+)-(\d+)-(\d+)T([\d:]+).*/, "[$2/$3/$1-$4] [TRT-LLM]");
  return `${entries
    .sort((a, b) => a[0] - b[0])
    .map(([seconds, text]) => text.replaceAll("{stamp}", stamp(seconds)))
    .join("\n")}\n`;
}

export function accessLine(status: "200 OK" | "500 Internal Server Error"): string {
  return `INFO:     127.0.0.1:44228 - "POST /v1/completions HTTP/1.1" ${status}`;
}

const PACKAGE = "/usr/local/lib/python3.12/dist-packages/tensorrt_llm";

export const WORKER_EXCEPTION = `{stamp} [E] [_torch][RANK 2] Traceback (most recent call last):
  File "${PACKAGE}/_torch/pyexecutor/py_executor.py", line 512, in _event_loop_wrapper
    self.event_loop()
  File "${PACKAGE}/_torch/pyexecutor/py_executor.py", line 1440, in _executor_loop_overlap
    self.resource_manager.prepare_resources(scheduled_batch)
  File "${PACKAGE}/_torch/pyexecutor/resource_manager.py", line 618, in prepare_resources
    self.impl.add_token(request.py_request_id)
RuntimeError: KV cache block of cancelled request 48211 was freed while its transfer was in flight`;

export const SHUTDOWN_SYMPTOM = "{stamp} [E] Request failed: RuntimeError('LLM is shutting down')";

export function servingYaml(tensorParallel: number, maxSeqLen = 49_152, maxBatchSize = 256): string {
  return `tensor_parallel_size: ${tensorParallel}\nmax_batch_size: ${maxBatchSize}\nmax_num_tokens: 16384\nmax_seq_len: ${maxSeqLen}\nkv_cache_config:\n  dtype: fp8\n  free_gpu_memory_fraction: 0.85\n`;
}

export function disaggregatedYaml(model: string, context: { workers: number; tp: number }): string {
  const section = (workers: number, tp: number): string =>
    `  num_instances: ${workers}\n  tensor_parallel_size: ${tp}\n  cache_transceiver_config:\n    backend: UCX`;
  return `model: ${model}\nhostname: localhost\nbackend: pytorch\nmax_seq_len: 10240\nspeculative_config:\n  decoding_type: Eagle3\n  max_draft_len: 3\ncontext_servers:\n${section(context.workers, context.tp)}\ngeneration_servers:\n${section(1, 4)}\n`;
}
