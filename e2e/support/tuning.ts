import { benchResult } from "./bench-results";

/** One trial's folder: its result, its serving config, and the log of the script that ran it. */
export function trial(model: string, name: string, batch: number, dtype: string, more: Record<string, unknown> = {}) {
  const { throughput = batch * (dtype === "fp8" ? 15 : 10), ...result } = more;
  return {
    [`${name}/result.json`]: benchResult(model, 32, Number(throughput), { p99_ttft_ms: batch * 20, ...result }),
    [`${name}/config.yaml`]: `max_batch_size: ${batch}\nkv_cache_config:\n  dtype: ${dtype}\n`,
    [`${name}/commands.txt`]: `+ trtllm-serve ${model} --extra_llm_api_options ${name}/config.yaml --api_key sk-proj-0123456789abcdefghijklmn\n`,
  };
}

/** Three batch sizes by two cache types, and a fourth size that fails with the best numbers of all. */
export function tuningStudy(model: string) {
  const failing = { completed: 60, failed: 40, total_input_tokens: 60_000, total_output_tokens: 60_000 };
  const trials = [32, 64, 128].flatMap((batch, row) =>
    ["auto", "fp8"].map((dtype, at) => trial(model, `cfg${row * 2 + at + 11}`, batch, dtype)),
  );
  return Object.assign({}, ...trials, trial(model, "cfg17", 256, "fp8", failing));
}
