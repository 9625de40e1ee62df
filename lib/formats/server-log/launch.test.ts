import { expect, test } from "vitest";
import { readContent } from "@/lib/services/ingest/testing/judge-files";

test.each([
  [
    "vLLM's arguments",
    "INFO 01-02 03:04:05 [utils.py:1] non-default args: {'model': 'org/m', 'port': 8123, 'tensor_parallel_size': 4, 'enable_expert_parallel': True, 'compilation_config': {'block_size': 1, 'ops': ['a]']}, 'max_num_seqs': 64, 'quantization': 'fp8'}",
    { framework: "vllm", model: "org/m", precision: "fp8", topology: "tp4-ep4", profile: { max_num_seqs: 64 } },
  ],
  [
    "replicas",
    "INFO non-default args: {'model': 'm', 'data_parallel_size': 4}",
    { framework: "vllm", model: "m", topology: "dp4-tp1", gpus: 4 },
  ],
  [
    "SGLang's, whose defaults are no settings",
    "[2026-01-02 03:04:05] server_args=ServerArgs(model_path='/m', random_seed=77, tp_size=8, dp_size=8, ep_size=8, enable_dp_attention=True, mem_fraction_static=0.81, disable_radix_cache=True, disable_cuda_graph=False, disaggregation_mode='null')",
    { framework: "sglang", model: "/m", topology: "tp8-ep8-dp", profile: { disable_radix_cache: true } },
  ],
  [
    "a worker's, whose size is not the whole",
    "server_args=ServerArgs(model_path='/m', tp_size=8, disaggregation_mode='prefill')",
    { framework: "sglang", model: "/m" },
  ],
  [
    "a command over several lines",
    "+ CUDA_VISIBLE_DEVICES=0,1 python3 -m sglang.launch_server --model-path m \\\n  --tp 2 --mem-fraction-static=0.8 \\\n  --port 1 > server.log &",
    { framework: "sglang", model: "m", topology: "tp2", profile: { mem_fraction_static: 0.8 } },
  ],
  [
    "a command whose config file may set the size",
    "trtllm-serve m --max_batch_size 32 --config extra.yml",
    { framework: "trtllm", model: "m", profile: { max_batch_size: 32 } },
  ],
  ["variables that were not expanded", "vllm serve $MODEL -tp $TP", { framework: "vllm" }],
  ["two starts that differ", "vllm serve m -tp 2\nvllm serve m -tp 4", { framework: "vllm", model: "m" }],
  ["advice", "WARNING Try vllm serve m -tp 8 instead", undefined],
])("%s", async (_title, text, fields) => {
  expect((await readContent(`${text}\n`, "server.log")).evidence.launch?.fields).toEqual(fields);
});
