import type { LoadDetails } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { listAt, numberAt, textAt, valueAt } from "@/lib/formats/text/json";
import { looksLikeYaml, parseYamlMap } from "@/lib/formats/text/yaml";
import { folderOf } from "@/lib/util/paths";

/** For a real data set, a distribution only filters it. A conversation's input grows with each turn. */
function lengthsOf(config: unknown): { isl?: number; osl?: number } {
  const length = (...paths: string[]): number =>
    Math.round(numberAt(config, ...paths.flatMap((path) => [`data.${path}.mean`, `data.${path}`])) ?? Number.NaN);
  const type = textAt(config, "data.type");
  if (type === "random" || type === "synthetic")
    return { isl: length("input_distribution"), osl: length("output_distribution") };
  if (type !== "shared_prefix") return {};
  const question = length("shared_prefix.question_distribution", "shared_prefix.question_len");
  const grows = valueAt(config, "data.shared_prefix.enable_multi_turn_chat") === true;
  return {
    isl: grows ? undefined : length("shared_prefix.system_prompt_len") + question,
    osl: length("shared_prefix.output_distribution", "shared_prefix.output_len"),
  };
}

const replaysTrace = (config: unknown): boolean => /trace/.test(textAt(config, "load.type") ?? "");

/** What all stages of a configuration share. */
export function sharedFields(config: unknown): Fields {
  return plausibleFields({
    ...(replaysTrace(config) ? {} : lengthsOf(config)),
    model: textAt(config, "server.model_name", "tokenizer.pretrained_model_name_or_path"),
    streaming: valueAt(config, "api.streaming"),
    variant: textAt(config, "load.type") === "poisson" ? "poisson" : undefined,
  });
}

/** A stage sends its rate times its duration, and waits for them all. With no workers it stops by the clock. */
export function plannedFor(config: unknown, stage: number): Fields {
  const at = (name: string): number => numberAt(config, `load.stages.${stage}.${name}`) ?? Number.NaN;
  const isExact = numberAt(config, "load.num_workers") !== 0 && !replaysTrace(config) && !valueAt(config, "load.sweep");
  return plausibleFields({
    plannedRequests: isExact ? at("num_requests") || Math.trunc(at("rate") * at("duration")) : undefined,
  });
}

function detailsOf(config: unknown, path: string): LoadDetails[] {
  const prefix = path.replace(/config\.yaml$/, "");
  const stages = listAt(config, "load.stages").map((_stage, at) => ({
    tool: "inference-perf",
    of: `${prefix}stage_${at}_lifecycle_metrics.json`,
    fields: { ...sharedFields(config), ...plannedFor(config, at) },
  }));
  // With a prefix, several runs may share a folder.
  const hasPrefix = !/(?:^|\/)$/.test(prefix);
  return hasPrefix ? stages : [{ tool: "inference-perf", of: folderOf(path), fields: sharedFields(config) }, ...stages];
}

export const inferencePerfConfig: DocumentFormat = {
  name: "inference-perf-config",
  detect: (source) =>
    looksLikeYaml(source) &&
    [/^api:/m, /^load:/m, /^data:/m, /^ +(?:stages|sweep):/m].every((key) => key.test(source.head)),
  async read(source) {
    // The tool saves every setting beside its reports. A file that was its input may be of any run, or of none.
    const isSaved = source.path.endsWith("config.yaml") && /^ +google_cloud_storage:/m.test(source.head);
    if (!isSaved) return {};
    const config = parseYamlMap(await source.text());
    if (!("tokenizer" in config && "server" in config)) throw new DamagedFile("its YAML is cut short");
    return { loadDetails: detailsOf(config, source.path) };
  },
};
