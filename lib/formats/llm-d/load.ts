import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { readAiperfConfig } from "@/lib/formats/aiperf/config";
import { lengthsOf, loadOf } from "@/lib/formats/guidellm/workload";
import { plannedFor, sharedFields } from "@/lib/formats/inference-perf/config";
import { stageFields } from "@/lib/formats/inference-perf/stage";
import { asNumber, numberAt, textAt, valueAt } from "@/lib/formats/text/json";

/** A report's `scenario.load`: in 0.2 its own terms and the tool's settings, and in 0.1 only the latter. */
interface Described {
  standard: unknown;
  config: unknown;
  stage: number | undefined;
}

function ofInferencePerf({ standard, config, stage }: Described): Fields {
  const setting = (name: string): number | undefined => numberAt(config, `load.stages.${stage ?? 0}.${name}`);
  const rate = numberAt(standard, "rate_qps") ?? setting("rate");
  const concurrency = numberAt(standard, "concurrency") ?? setting("concurrency_level");
  return { ...sharedFields(config), ...plannedFor(config, stage ?? 0), ...stageFields(rate, concurrency, stage) };
}

function ofGuidellm({ standard, config, stage = 0 }: Described): Fields {
  const settings = valueAt(config, "spec") ?? config;
  const profile = textAt(settings, "profile.kind", "profile", "rate_type") ?? "";
  const paths = ["profile.rate", "profile.streams", "rate"].flatMap((path) => [`${path}.${stage}`, path]);
  const setting = numberAt(standard, "rate_qps", "concurrency") ?? numberAt(settings, ...paths);
  // A sweep's `rate` is its size, and the converter passes on none of the loads that it chose.
  const type_ = profile === "sweep" ? (["synchronous", "throughput"][stage] ?? `stage-${stage}`) : profile;
  const rate = profile === "sweep" ? numberAt(standard, "rate_qps") : setting;
  const strategy = { type_: rate && profile === "sweep" && stage > 1 ? "constant" : type_, rate, streams: setting };
  return {
    ...plausibleFields({ model: textAt(settings, "backend.model", "model") }),
    ...lengthsOf(valueAt(settings, "data")),
    ...(profile ? loadOf(strategy, { kind: profile }) : {}),
  };
}

const ofBenchmarkServing = ({ config }: Described): Fields =>
  plausibleFields({
    requestRate: numberAt(config, "request_rate"),
    concurrency: numberAt(config, "max_concurrency"),
    plannedRequests: numberAt(config, "num_prompts"),
  });

const READERS = new Map([
  ["inference-perf", ofInferencePerf],
  ["guidellm", ofGuidellm],
  ["benchmark-serving", ofBenchmarkServing],
  ["aiperf", ({ config }: Described) => readAiperfConfig(config, undefined).fields],
]);

/** Where the tool had no setting, the converter puts the measured mean in its place, which is seldom a whole number. */
function standardFields(standard: unknown, tool: string): Fields {
  const isDrawn = textAt(standard, "source") !== "sampled" && !valueAt(standard, "multi_turn.enabled");
  const length = (name: string): number | undefined =>
    (isDrawn && numberAt(standard, `${name}_seq_len.value`)) || undefined;
  const load = { requestRate: numberAt(standard, "rate_qps"), concurrency: numberAt(standard, "concurrency") };
  return plausibleFields({ isl: length("input"), osl: length("output"), ...(tool === "inference-perf" ? {} : load) });
}

/** The load tool, by our name for it. inference-perf's own reports have no scenario. */
export function toolOf(report: unknown): string {
  const tool = textAt(report, "scenario.load.standardized.tool", "scenario.load.name")?.toLowerCase();
  if (tool === "vllm-benchmark" || tool === "inferencemax") return "benchmark-serving";
  return tool ?? (textAt(report, "run.uid")?.startsWith("inference-perf") ? "inference-perf" : "llm-d");
}

export function loadFieldsOf(report: unknown): Fields {
  const [tool, load] = [toolOf(report), valueAt(report, "scenario.load")];
  const standard = valueAt(load, "standardized");
  const inId = asNumber(/-stage-(\d+)-/.exec(textAt(report, "run.uid") ?? "")?.[1]);
  const described = {
    standard,
    config: valueAt(load, "native.config") ?? valueAt(load, "args"),
    stage: numberAt(load, "standardized.stage", "metadata.stage") ?? inId,
  };
  return { ...standardFields(standard, tool), ...READERS.get(tool)?.(described) };
}
