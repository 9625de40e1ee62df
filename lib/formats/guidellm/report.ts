import type { Evidence, Load } from "@/lib/domain/ingest/evidence";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { hasKeys, listAt, textAt } from "@/lib/formats/text/json";
import { readLargeJson } from "@/lib/formats/text/large-json";
import { looksLikeYaml } from "@/lib/formats/text/yaml";
import { clip } from "@/lib/util/text";
import { loadOfBenchmark } from "./benchmark";
import { REQUEST_LISTS, RequestLists } from "./requests";
import { readReportYaml } from "./yaml";

function evidenceOf(report: unknown, requests: RequestLists, source: Load["source"]): Evidence {
  const benchmarks = listAt(report, "benchmarks");
  if (benchmarks.length === 0) throw new DamagedFile("it has no benchmarks");
  return {
    loads: benchmarks.map((benchmark, at) => {
      const warnings = listAt(benchmark, "warnings").flatMap((warning) => textAt(warning, "message") ?? []);
      return {
        ...loadOfBenchmark(benchmark, report, requests.of(at)),
        source,
        warnings: warnings.map((warning) => `GuideLLM warns: ${clip(warning, 300)}`),
      };
    }),
  };
}

export const guidellmJson: DocumentFormat = {
  name: "guidellm-json",
  detect: ({ head }) =>
    hasKeys(head, "benchmarks") && /"type_"\s*:\s*"generative_benchmark"|"guidellm_version"\s*:/.test(head),
  async read(source) {
    const requests = new RequestLists();
    return evidenceOf(await readLargeJson(source, REQUEST_LISTS, requests.add), requests, "summary");
  },
};

const YAML_SIGNS = [/^benchmarks:\s*\n- /m, /^ {4}strategy:\s*$/m, /^ +type_: /m];

export const guidellmYaml: DocumentFormat = {
  name: "guidellm-yaml",
  detect: (source) => looksLikeYaml(source) && YAML_SIGNS.every((sign) => sign.test(source.head)),
  async read(source) {
    const requests = new RequestLists();
    return evidenceOf(await readReportYaml(source, requests.add), requests, "copy");
  },
};
