import { checkLimit } from "@/lib/domain/api/limits";
import type { Evidence } from "@/lib/domain/ingest/evidence";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { DocumentFormat } from "@/lib/formats/format";
import { asNumber, asText, hasKeys, listAt, numberAt, parseObject, textAt } from "@/lib/formats/text/json";
import { isPresent } from "@/lib/util/collections";
import { baseName, folderOf } from "@/lib/util/paths";
import { caseOf } from "./scenario";

/** It writes no file for a load in which no request ended, so a server that hangs leaves only a gap. */
function plannedLoads(metadata: unknown): Evidence["plannedLoads"] {
  const byBatch = textAt(metadata, "iteration_type") === "batch_size";
  const scenarios = listAt(metadata, "traffic_scenario").map(asText).filter(isPresent);
  const sizes = listAt(metadata, byBatch ? "batch_size" : "num_concurrency")
    .map(asNumber)
    .filter(isPresent);
  checkLimit("runs", scenarios.length * sizes.length);
  return scenarios.flatMap((scenario) =>
    sizes.map((size) => ({
      label: `${scenario.slice(0, 100)} at ${byBatch ? "batch size" : "concurrency"} ${size}`,
      fields: byBatch ? caseOf(scenario, 1, size) : caseOf(scenario, size),
    })),
  );
}

/** Unless it is given, `model` is the end of the tokenizer's path. The name that was asked for may be only `vllm-model`. */
function modelOf(metadata: unknown): string | undefined {
  const [model = "", asked] = [textAt(metadata, "model"), textAt(metadata, "api_model_name")];
  const isTokenizers = baseName(textAt(metadata, "server_model_tokenizer") ?? "") === model;
  return !model || (isTokenizers && (asked?.includes("/") || /^[0-9a-f]{40}$/.test(model))) ? asked : model;
}

export const genaiBenchMetadata: DocumentFormat = {
  name: "genai-bench-metadata",
  detect: ({ head }) => hasKeys(head, "api_backend", "api_model_name", "traffic_scenario", "max_time_per_run_s"),
  async read(source) {
    const metadata = parseObject(await source.text());
    if (!("traffic_scenario" in metadata)) return null;
    const engine = textAt(metadata, "server_engine")?.toLowerCase();
    const [version, own] = [textAt(metadata, "server_version"), textAt(metadata, "benchmark_version")];
    const fields = plausibleFields({
      model: modelOf(metadata),
      hardware: textAt(metadata, "server_gpu_type"),
      gpus: numberAt(metadata, "server_gpu_count"),
      framework: engine,
      env: { ...(own && { "genai-bench": own }), ...(engine && version && { [engine]: version }) },
    });
    const timing = { setSeconds: numberAt(metadata, "max_time_per_run_s"), capped: true };
    return {
      loadDetails: [{ tool: "genai-bench", of: folderOf(source.path), fields, timing }],
      plannedLoads: plannedLoads(metadata),
      lacksLoad: "lists genai-bench's loads, and none of them left results",
    };
  },
};
