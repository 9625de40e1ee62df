import type { NewGateRule } from "./gate-rule";

const GSM8K_QUESTIONS = 1319;

const CASES: [name: string, requests: number, gsm8kFloor: number][] = [
  ["deepseek_r1_v2_fp4", 35_000, 0.92],
  ["deepseek_r1_v2_fp4_mtp", 35_000, 0.9],
  ["gpt_oss_120b_trtllm", 60_000, 0.42],
  ["gpt_oss_120b_triton", 30_000, 0.42],
  ["gpt_oss_120b_eagle_trtllm", 60_000, 0.42],
  ["gpt_oss_120b_eagle_triton", 60_000, 0.42],
  ["glm5_nvfp4_tp4_ep4_dp", 35_000, 0.9],
  ["qwen3_32b_fp8", 10_000, 0.42],
  ["qwen3_5_4b_fp8", 3000, 0.72],
];

/** The sizes and limits of TensorRT-LLM's disaggregated stress tests. */
export const TRTLLM_PRESET: NewGateRule[] = CASES.map(([name, fullRequests, accuracyThreshold]) => ({
  test: `-${name}_stress`,
  fullRequests,
  accuracyThreshold,
  maxErrorRate: 0.05,
  fullSamples: GSM8K_QUESTIONS,
}));
