import { sumBy } from "es-toolkit";
import type { LoadTiming } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { listAt, numberAt, textAt, valueAt } from "@/lib/formats/text/json";
import { setLengths } from "./lengths";

export interface LoadConfig {
  fields: Fields;
  cancels: boolean;
  timing: LoadTiming;
  /** The request count of a warm-up that is a phase of its own. */
  warmupRequests: number | undefined;
  /** Where a number of sessions ends the load, the fewest requests that it can have. */
  fewestRequests?: number;
}

const DEFAULT_GRACE_SECONDS = 30;
const rounded = (value: number | undefined): number | undefined =>
  value === undefined ? undefined : Math.round(value);
const defaultRequests = (concurrency: number): number => Math.max(10, 2 * concurrency);
const isSet = (source: unknown, ...paths: string[]): boolean => paths.some((path) => Boolean(valueAt(source, path)));

function fewest(source: unknown, sessions: string, requests: string): number | undefined {
  const count = numberAt(source, sessions);
  return count && Math.min(count, numberAt(source, requests) ?? count);
}

const isWarmup = (phase: unknown): boolean =>
  valueAt(phase, "exclude_from_results") === true || textAt(phase, "kind") === "warmup";

export function phaseNames(config: unknown): { measured: string[]; warmups: string[] } {
  const named = (warmup: boolean): string[] =>
    listAt(config, "phases").flatMap((phase) => (isWarmup(phase) === warmup && textAt(phase, "name")) || []);
  return { measured: named(false), warmups: named(true) };
}

/** From 0.10: a list of phases, the warm-up first. */
function phased(config: unknown, only: string | undefined): LoadConfig {
  const phases = listAt(config, "phases").filter((phase) => !only || textAt(phase, "name") === only);
  const measured = phases.filter((phase) => !isWarmup(phase));
  const prompts = (key: string): unknown => valueAt(config, `datasets.0.prompts.${key}`);
  // The ratio of a fixed length is 1 in SGLang's way of drawing, and 0 in vLLM's.
  const fixedAt = prompts("random_corpus_style") === "sglang" ? 1 : 0;
  const rangeRatio = Number(prompts("random_range_ratio")) === fixedAt ? undefined : prompts("random_range_ratio");
  const agreed = (path: string): number | undefined =>
    new Set(measured.map((phase) => numberAt(phase, path))).size === 1 ? numberAt(measured[0], path) : undefined;
  // With a duration or a number of sessions too, a request count is only a cap.
  const planned = measured.map((phase) =>
    isSet(phase, "duration", "sessions") ? Number.NaN : (numberAt(phase, "requests") ?? Number.NaN),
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
      ...setLengths(
        { isl: prompts("isl"), osl: prompts("osl"), mix: prompts("sequence_distribution"), rangeRatio },
        synthetic,
      ),
    }),
    cancels: measured.some((phase) => isSet(phase, "cancellation.rate")),
    timing: {
      setSeconds: sumBy(measured, (phase) => numberAt(phase, "duration") ?? Number.NaN) || undefined,
      graceSeconds: numberAt(measured.at(-1), "grace_period"),
      capped: measured.some(
        (phase) => isSet(phase, "requests", "sessions") || textAt(phase, "type") === "fixed_schedule",
      ),
    },
    fewestRequests:
      measured.length === 1 && !isSet(measured[0], "duration")
        ? fewest(measured[0], "sessions", "requests")
        : undefined,
    warmupRequests: numberAt(phases.find(isWarmup), "requests"),
  };
}

/** Up to 0.8. Settings left at their default are absent. */
function loadgen(config: unknown, sessionsEndIt: boolean): LoadConfig {
  const requestRate = numberAt(config, "loadgen.request_rate", "loadgen.user_centric_rate");
  const replayed = isSet(
    config,
    "input.file",
    "input.fixed_schedule",
    "input.public_dataset",
    "input.custom_dataset_type",
  );
  const concurrency = numberAt(config, "loadgen.concurrency") ?? (requestRate || replayed ? undefined : 1);
  const prompt = (key: string): unknown => valueAt(config, `input.prompt.${key}`);
  const timed = isSet(config, "loadgen.benchmark_duration");
  const bySessions = isSet(config, "input.conversation.num", "loadgen.num_sessions");
  const sizedOtherwise = replayed || !concurrency || bySessions;
  return {
    fields: plausibleFields({
      model: textAt(config, "endpoint.model_names.0"),
      concurrency,
      requestRate,
      plannedRequests:
        timed || (bySessions && sessionsEndIt)
          ? undefined
          : (numberAt(config, "loadgen.request_count") ?? (sizedOtherwise ? undefined : defaultRequests(concurrency))),
      ...setLengths(
        { isl: prompt("input_tokens.mean"), osl: prompt("output_tokens.mean"), mix: prompt("sequence_distribution") },
        !replayed,
      ),
    }),
    cancels: isSet(config, "loadgen.request_cancellation_rate"),
    timing: {
      setSeconds: numberAt(config, "loadgen.benchmark_duration") || undefined,
      graceSeconds: numberAt(config, "loadgen.benchmark_grace_period") ?? DEFAULT_GRACE_SECONDS,
      capped: bySessions || isSet(config, "loadgen.request_count", "input.fixed_schedule"),
    },
    fewestRequests:
      sessionsEndIt && !timed ? fewest(config, "input.conversation.num", "loadgen.request_count") : undefined,
    warmupRequests: undefined,
  };
}

/** Before schema 1.1, a number of conversations was the size of the data set, and did not end the load. */
export function readAiperfConfig(config: unknown, schemaVersion: string | undefined, phase?: string): LoadConfig {
  const read = Array.isArray(valueAt(config, "phases"))
    ? phased(config, phase)
    : loadgen(config, (schemaVersion ?? "1.0") !== "1.0");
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
  const [requests, sessions] = [
    "--request-count|--num-requests",
    "--conversation-num|--num-conversations|--num-sessions",
  ].map(number);
  const setSeconds = number("--benchmark-duration");
  return {
    fields: plausibleFields({
      model: flag("-m|--model|--model-names")?.split(",")[0],
      concurrency: number("--concurrency"),
      requestRate: number("--request-rate"),
      plannedRequests: flag("--benchmark-duration") ? undefined : requests,
      streaming: /\s--streaming\b/.test(command),
      isl: number("--isl|--synthetic-input-tokens-mean|--prompt-input-tokens-mean"),
      osl: number("--osl|--output-tokens-mean|--prompt-output-tokens-mean"),
    }),
    cancels: number("--request-cancellation-rate") !== undefined,
    timing: { setSeconds, capped: Boolean(requests ?? sessions) },
  };
}
