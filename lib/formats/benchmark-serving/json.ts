import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { hasKeys, parseDocuments } from "@/lib/formats/text/json";
import { isRecord } from "@/lib/util/text";
import { loadFromResult } from "./result";
import { isWarmup } from "./sweep";

/** All that may be left of a result that was cut short. */
const OPENING = /^\s*\{\s*"date":\s*"\d{8}-\d{6}",\s*"(?:endpoint_type|backend)"/;

export const benchmarkServingJson: DocumentFormat = {
  name: "benchmark-serving-json",
  detect: ({ head }) =>
    hasKeys(
      head,
      "total_input_tokens|num_prompts|random_input_len",
      "completed|output_throughput|backend",
      "duration|request_rate",
      // SGLang's results come after its server's settings, which can be longer than the head.
    ) ||
    hasKeys(head, "backend", "request_rate", "server_info") ||
    OPENING.test(head),
  async read(source) {
    const { values, damage } = parseDocuments(await source.text());
    const results = values
      .flat()
      .filter(isRecord)
      .filter((result) => "completed" in result || "output_throughput" in result);
    if (results.length === 0 && damage) throw new DamagedFile(damage);
    const loads = results.filter((result) => !isWarmup(result)).map((result) => loadFromResult(result, "summary"));
    return results.length === 0 ? null : { loads, damage };
  },
};
