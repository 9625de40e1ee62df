/** What `vllm bench serve` saves. It has no configured lengths. */
export function benchResult(
  model: string,
  concurrency: number,
  throughput: number,
  more: Record<string, unknown> = {},
) {
  const { isl = 1000, osl = 1000, ...others } = more as { isl?: number; osl?: number };
  return JSON.stringify({
    backend: "vllm",
    model_id: model,
    num_prompts: 100,
    request_rate: "inf",
    max_concurrency: concurrency,
    duration: (100 * osl) / throughput,
    completed: 100,
    total_input_tokens: 100 * isl,
    total_output_tokens: 100 * osl,
    request_throughput: throughput / osl,
    output_throughput: throughput,
    median_ttft_ms: 40 + concurrency * 5,
    median_tpot_ms: (1000 * concurrency) / throughput,
    ...others,
  });
}

export function vllmLog(args: string, end = "") {
  return [
    `INFO 01-02 03:04:05 [utils.py:233] non-default args: {'port': 8000, ${args}}`,
    "INFO 01-02 03:04:06 [api_server.py:1] vLLM API server version 0.12.0",
    "INFO:     Application startup complete.",
    'INFO:     127.0.0.1:5000 - "POST /v1/completions HTTP/1.1" 200 OK',
    end,
  ].join("\n");
}

export const VLLM_CRASH =
  "ERROR 01-02 03:05:00 [core.py:1] RuntimeError: CUDA error: an illegal memory access was encountered\n";
