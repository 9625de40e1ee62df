import type { Fields } from "@/lib/domain/fields";
import { plausibleFields } from "@/lib/domain/read-fields";
import { listAt, numberAt, textAt, valueAt } from "@/lib/formats/text/json";

export interface LoadConfig {
  fields: Fields;
  cancels: boolean;
  /** The request count of a warm-up that is a phase of its own. */
  warmupRequests: number | undefined;
}

const DEFAULT_ISL = 550;
const rounded = (value: number | undefined): number | undefined =>
  value === undefined ? undefined : Math.round(value);
const defaultRequests = (concurrency: number): number => Math.max(10, 2 * concurrency);
const isSet = (source: unknown, ...paths: string[]): boolean => paths.some((path) => Boolean(valueAt(source, path)));

/** From 0.10: a list of phases, the warm-up first. */
function phased(config: unknown): LoadConfig {
  const phases = listAt(config, "phases");
  const isWarmup = (phase: unknown): boolean =>
    valueAt(phase, "exclude_from_results") === true || textAt(phase, "kind") === "warmup";
  const measured = phases.filter((phase) => !isWarmup(phase));
  const agreed = (path: string): number | undefined =>
    new Set(measured.map((phase) => numberAt(phase, path))).size === 1 ? numberAt(measured[0], path) : undefined;
  // With a duration too, a request count is only a cap.
  const planned = measured.map((phase) =>
    isSet(phase, "duration") ? Number.NaN : (numberAt(phase, "requests") ?? Number.NaN),
  );
  const synthetic = textAt(config, "datasets.0.type") === "synthetic";
  return {
    fields: plausibleFields({
      model: textAt(config, "models.items.0.name", "models.0"),
      concurrency:
        agreed("concurrency") ??
        (measured.length === 1 && textAt(measured[0], "type") === "concurrency" ? 1 : undefined),
      requestRate: agreed("rate"),
      plannedRequests: planned.reduce((sum, count) => sum + count, 0),
      isl:
        rounded(numberAt(config, "datasets.0.prompts.isl.mean", "datasets.0.prompts.isl")) ??
        (synthetic && !isSet(config, "datasets.0.prompts.sequence_distribution") ? DEFAULT_ISL : undefined),
      osl: rounded(numberAt(config, "datasets.0.prompts.osl.mean", "datasets.0.prompts.osl")),
    }),
    cancels: measured.some((phase) => isSet(phase, "cancellation.rate")),
    warmupRequests: numberAt(phases.find(isWarmup), "requests"),
  };
}

/** Up to 0.8. Settings left at their default are absent. */
function loadgen(config: unknown): LoadConfig {
  const requestRate = numberAt(config, "loadgen.request_rate", "loadgen.user_centric_rate");
  const replayed = isSet(
    config,
    "input.file",
    "input.fixed_schedule",
    "input.public_dataset",
    "input.custom_dataset_type",
  );
  const concurrency = numberAt(config, "loadgen.concurrency") ?? (requestRate || replayed ? undefined : 1);
  const timed = isSet(config, "loadgen.benchmark_duration");
  const sizedOtherwise = replayed || !concurrency || isSet(config, "input.conversation.num", "loadgen.num_sessions");
  return {
    fields: plausibleFields({
      model: textAt(config, "endpoint.model_names.0"),
      concurrency,
      requestRate,
      plannedRequests: timed
        ? undefined
        : (numberAt(config, "loadgen.request_count") ?? (sizedOtherwise ? undefined : defaultRequests(concurrency))),
      isl:
        rounded(numberAt(config, "input.prompt.input_tokens.mean")) ??
        (replayed || isSet(config, "input.prompt.sequence_distribution") ? undefined : DEFAULT_ISL),
      osl: rounded(numberAt(config, "input.prompt.output_tokens.mean")),
    }),
    cancels: isSet(config, "loadgen.request_cancellation_rate"),
    warmupRequests: undefined,
  };
}

export function readAiperfConfig(config: unknown): LoadConfig {
  const read = Array.isArray(valueAt(config, "phases")) ? phased(config) : loadgen(config);
  return { ...read, fields: { ...read.fields, streaming: valueAt(config, "endpoint.streaming") === true } };
}

/** GenAI-Perf's flat layout of 2024 and its nested one of 2025. It writes -1 or 0 for a length left open. */
export function readGenaiPerfConfig(config: unknown): Fields {
  const counted = textAt(config, "perf_analyzer.measurement.mode")?.toLowerCase() === "request_count";
  return plausibleFields({
    model: textAt(config, "model.0", "model_names.0", "model"),
    concurrency: numberAt(config, "concurrency", "perf_analyzer.stimulus.concurrency"),
    requestRate: numberAt(config, "request_rate", "perf_analyzer.stimulus.request_rate"),
    plannedRequests: numberAt(
      config,
      "request_count",
      "perf_analyzer.request_count.num",
      ...(counted ? ["perf_analyzer.measurement.num"] : []),
    ),
    streaming: valueAt(config, "streaming") ?? valueAt(config, "endpoint.streaming"),
    isl: rounded(numberAt(config, "synthetic_input_tokens_mean", "input.synthetic_tokens.mean")) || undefined,
    osl: rounded(numberAt(config, "output_tokens_mean", "input.output_tokens.mean")) || undefined,
  });
}

/** The settings in the command line that a console prints under its tables. */
export function readCommand(command: string): Omit<LoadConfig, "warmupRequests"> {
  const flag = (names: string): string | undefined =>
    new RegExp(`\\s(?:${names})[\\s=]+["']?([^\\s"']+)`).exec(command)?.[1];
  const number = (names: string): number | undefined => Number(flag(names)) || undefined;
  return {
    fields: plausibleFields({
      model: flag("-m|--model|--model-names")?.split(",")[0],
      concurrency: number("--concurrency"),
      requestRate: number("--request-rate"),
      plannedRequests: flag("--benchmark-duration") ? undefined : number("--request-count|--num-requests"),
      streaming: /\s--streaming\b/.test(command),
      isl: number("--isl|--synthetic-input-tokens-mean|--prompt-input-tokens-mean"),
      osl: number("--osl|--output-tokens-mean|--prompt-output-tokens-mean"),
    }),
    cancels: number("--request-cancellation-rate") !== undefined,
  };
}
