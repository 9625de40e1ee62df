import { limitOf } from "@/lib/domain/api/limits";
import type { Fields, SettingsMap } from "@/lib/domain/runs/fields";
import { flattenSettings, plausibleFields } from "@/lib/domain/runs/read-fields";
import { gpusOf, topologyOf } from "@/lib/domain/runs/topology";
import type { DocumentFormat } from "@/lib/formats/format";
import { numberAt, textAt } from "@/lib/formats/text/json";
import { parseYamlMap } from "@/lib/formats/text/yaml";
import { isRecord } from "@/lib/util/text";

type Config = Record<string, unknown>;

const SERVING_KEY =
  /^(?:context_servers|generation_servers|tensor_parallel_size|pipeline_parallel_size|moe_expert_parallel_size|enable_attention_dp|max_batch_size|max_num_tokens|max_seq_len|enable_chunked_prefill|disable_overlap_scheduler|attn_backend|allreduce_strategy|guided_decoding_backend|(?:moe|cuda_graph|kv_cache|scheduler|speculative|pytorch_backend|cache_transceiver)_config|print_iter_log)\s*:/m;
/** These say where a server runs or how it is tested, not how it serves. */
const NOT_SETTINGS = new Set([
  "model",
  "hostname",
  "port",
  "urls",
  "context_servers",
  "generation_servers",
  "stress_config",
  "external_cluster",
]);

const isRouting = (key: string): boolean => NOT_SETTINGS.has(key) || /^(?:num_instances|router|backend)$/.test(key);

function settingsOf(config: Config, prefix = ""): SettingsMap {
  return flattenSettings(Object.fromEntries(Object.entries(config).filter(([key]) => !NOT_SETTINGS.has(key))), prefix);
}

function workerTopology(worker: Config): string {
  const size = (key: string): number | undefined => numberAt(worker, `${key}_parallel_size`);
  return topologyOf({
    tp: size("tensor") ?? 1,
    pp: size("pipeline"),
    cp: size("context"),
    ep: size("moe_expert"),
    attentionDp: worker.enable_attention_dp === true,
  });
}

function disaggregated(config: Config, sections: Config[]): Fields {
  // A worker takes the top-level keys, and its own section replaces them whole key by whole key.
  const [context = {}, generation = {}] = sections.map((section) => ({ ...config, ...section }));
  const workers = (worker: Config): string => `${numberAt(worker, "num_instances") ?? 1}x${workerTopology(worker)}`;
  // A proxy's own file says only where its workers are, and nothing of their size.
  const onlyRoutes = [context, generation].every((worker) => "urls" in worker && Object.keys(worker).every(isRouting));
  return {
    topology: onlyRoutes ? undefined : `ctx${workers(context)}-gen${workers(generation)}`,
    profile: { ...settingsOf(context, "context_servers."), ...settingsOf(generation, "generation_servers.") },
  };
}

export const servingConfig: DocumentFormat = {
  name: "trtllm-config",
  detect: ({ head, bytes, path }) =>
    bytes < limitOf("yamlBytes") &&
    SERVING_KEY.test(head) &&
    (/\.ya?ml$/i.test(path) || /^(?:[ \t]*(?:#.*|---)?\r?\n)*[a-z_]+:/.test(head.slice(0, 4096))) &&
    !/\.(?:log|out)$/.test(path),
  async read(source) {
    const config = parseYamlMap(await source.text());
    const sections = [config.context_servers, config.generation_servers].filter(isRecord);
    // The command line can set the parallelism too, so a file that leaves it out does not mean one GPU.
    const single = {
      topology: "tensor_parallel_size" in config ? workerTopology(config) : undefined,
      profile: settingsOf(config),
    };
    const { topology, profile } = sections.length === 2 ? disaggregated(config, sections) : single;
    return {
      config: plausibleFields({ model: textAt(config, "model"), topology, gpus: gpusOf(topology ?? null), profile }),
    };
  },
};
