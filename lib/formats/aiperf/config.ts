import { sumBy } from "es-toolkit";
import type { LoadTiming } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { listAt, numberAt, textAt, valueAt } from "@/lib/formats/text/json";

export interface LoadConfig {
  fields: Fields;
  cancels: boolean;
  timing: LoadTiming;
  /** The request count of a warm-up that is a phase of its own. */
  warmupRequests: number | undefined;
  /** Where a number of sessions ends the load, the fewest requests that it can have. */
  fewestRequests?: number;
}

const DEFAULT_ISL = 550;
const DEFAULT_GRACE_SECONDS = 30;
const rounded = (value: number | undefined): number | undefined =>
  value === undefined ? undefined : Math.round(value);
const defaultRequests = (concurrency: number): number => Math.max(10, 2 * concurrency);
const isSet = (source: unknown, ...paths: string[]): boolean => paths.some((path) => Boolean(valueAt(source, path)));

function fewest(source: unknown, sessions: string, requests: string): number | undefined {
  const count = numberAt(source, sessions);
  return count && Math.min(count, numberAt(source, requests) ?? count);
}

/** From 0.10: a list of phases, the warm-up first. */
function phased(config: unknown): LoadConfig {
  const phases = listAt(config, "phases");
  const isWarmup = (phase: unknown): boolean =>
    valueAt(phase, "exclude_from_results") === true || textAt(phase, "kind") === "warmup";
  const measured = phases.filter((phase) => !isWarmup(phase));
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
      isl:
        rounded(numberAt(config, "datasets.0.prompts.isl.mean", "datasets.0.prompts.isl")) ??
        (synthetic && !isSet(config, "datasets.0.prompts.sequence_distribution") ? DEFAULT_ISL : undefined),
      osl: rounded(numberAt(config, "datasets.0.prompts.osl.mean", "datasets.0.prompts.osl")),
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
      isl:
        rounded(numberAt(config, "input.prompt.input_tokens.mean")) ??
        (replayed || isSet(config, "input.prompt.sequence_distribution") ? undefined : DEFAULT_ISL),
      osl: rounded(numberAt(config, "input.prompt.output_tokens.mean")),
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
export function readAiperfConfig(config: unknown, schemaVersion: string | undefined): LoadConfig {
  const read = Array.isArray(valueAt(config, "phases"))
    ? phased(config)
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
