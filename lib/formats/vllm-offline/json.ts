import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { hasKeys, numberAt, parseDocuments } from "@/lib/formats/text/json";
import { isRecord } from "@/lib/util/text";
import { latencyLoad, throughputLoad } from "./result";

function resultFormat(name: string, keys: string[], measure: string, loadOf: typeof latencyLoad): DocumentFormat {
  return {
    name,
    detect: ({ head }) => hasKeys(head, ...keys),
    async read(source) {
      const { values, damage } = parseDocuments(await source.text());
      const results = values
        .flat()
        .filter(isRecord)
        .filter((result) => numberAt(result, measure) !== undefined);
      if (results.length === 0 && damage) throw new DamagedFile(damage);
      return results.length === 0 ? null : { loads: results.map((result) => loadOf(result, "summary")), damage };
    },
  };
}

export const vllmOfflineFormats: DocumentFormat[] = [
  // With SAVE_TO_PYTORCH_BENCHMARK_FORMAT, each of vLLM's benchmarks writes its result a second time.
  {
    name: "vllm-pytorch-copy",
    detect: ({ head }) => /^\s*\[\s*\{\s*"benchmark":\s*\{\s*"name":\s*"vLLM benchmark"/.test(head.slice(0, 200)),
    read: async () => ({}),
  },
  resultFormat("vllm-throughput-json", ["elapsed_time", "total_num_tokens"], "tokens_per_second", throughputLoad),
  resultFormat("vllm-latency-json", ["avg_latency", "latencies"], "percentiles.50", latencyLoad),
];
