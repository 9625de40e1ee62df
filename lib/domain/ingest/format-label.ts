import { capitalised } from "@/lib/util/text";

const SPELLINGS: Record<string, string> = {
  aiperf: "AIPerf",
  "genai-perf": "GenAI-Perf",
  "genai-bench": "genai-bench",
  guidellm: "GuideLLM",
  "inference-perf": "inference-perf",
  "llm-d": "llm-d",
  llmperf: "LLMPerf",
  "lm-eval": "lm-eval",
  "trtllm-bench": "trtllm-bench",
  trtllm: "TensorRT-LLM",
  "benchmark-serving": "benchmark_serving",
  evalscope: "EvalScope",
  inferencex: "InferenceX",
  mlperf: "MLPerf",
  vllm: "vLLM",
  junit: "JUnit report",
  pytest: "pytest",
  "run-json": "run.json",
  "run-yaml": "run.yaml",
  "runs-jsonl": "History",
  ab: "A/B",
  "table-summary": "Summary table",
};

/** A format's name as people write it, from the name alone, so that a new format needs no entry. */
export function formatLabel(format: string | null): string {
  if (!format) return "Attachment";
  const tool = Object.keys(SPELLINGS).find((name) => format === name || format.startsWith(`${name}-`));
  const rest = format
    .slice(tool?.length ?? 0)
    .replaceAll("-", " ")
    .replace(/\b(?:csv|json|yaml|gpu)\b/g, (word) => word.toUpperCase());
  return tool ? SPELLINGS[tool] + rest : capitalised(rest);
}
