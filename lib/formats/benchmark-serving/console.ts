import type { Load } from "@/lib/domain/ingest/evidence";
import type { Line, Scanner } from "@/lib/formats/format";
import { withoutPrefix } from "@/lib/formats/text/line-prefix";
import { printedNumber } from "@/lib/formats/text/numbers";
import { argumentReader } from "@/lib/formats/text/python-arguments";
import { loadFromResult } from "./result";

/** Whole labels only: `Peak output token throughput` contains an ordinary one. */
export const KEYS = new Map([
  ["successful requests", "completed"],
  ["failed requests", "failed"],
  ["total requests", "num_prompts"],
  ["maximum request concurrency", "max_concurrency"],
  ["max request concurrency", "max_concurrency"],
  ["max reqeuest concurrency", "max_concurrency"],
  ["traffic request rate", "request_rate"],
  ["request rate configured (rps)", "request_rate"],
  ["benchmark duration (s)", "duration"],
  ["total input tokens", "total_input_tokens"],
  ["total generated tokens", "total_output_tokens"],
  ["request throughput (req/s)", "request_throughput"],
  ["request goodput (req/s)", "request_goodput"],
  ["output token throughput (tok/s)", "output_throughput"],
  ["total token throughput (tok/s)", "total_token_throughput"],
  ["user throughput (tok/s)", "user_throughput"],
]);
const LATENCY_LABEL = /^(mean|median|std dev|min|max|p\d+(?:\.\d+)?) (ttft|tpot|itl|e2el|e2e latency) \(ms\)$/;
const ROW = /(?:^|[\]:)] )[\s#>*]*([A-Za-z][\w .()/]{3,50}):\s+(\S+)[\s·]*$/;
/** The block names no model or lengths, but the client prints its arguments above it. */
const readArguments = argumentReader(
  ...["model", "num_prompts", "dataset_name", "(?:random_)?(?:in|out)put_len", "random_range_ratio"],
  "(?:disable_)?ignore_eos",
);
const ARGUMENTS_LINE = /Namespace\(|TrafficArgs\(/;
/** The client's progress bar has no label, unlike those of a tokenizer or a download. */
const PROGRESS_BAR = /^\s*\d+%\|[^|]*\| *\d+\/(\d+) \[/;
const BEGINNING = "Starting main benchmark run";
const BAR_WITHIN = 12;
const MOST_LINES = 200;

type Result = Record<string, unknown>;

function readRow(text: string, result: Result): void {
  const [, printed = "", cell] = ROW.exec(text.slice(-300)) ?? [];
  const label = printed.toLowerCase().replace(/\s+/g, " ");
  const latency = LATENCY_LABEL.exec(label);
  const key = latency
    ? `${latency[1]?.replace("std dev", "std")}_${latency[2]?.replace(" ", "_")}_ms`
    : KEYS.get(label);
  const value = printedNumber(cell);
  if (key && value !== undefined) result[key] = value;
}

/** The total of the last progress bar above a block, which is how many requests were sent. */
function requestsSent(above: string): number | undefined {
  const lines = above.trimEnd().split("\n").slice(-BAR_WITHIN);
  const own = lines.slice(
    lines.findLastIndex((text) => /={10}|Starting main benchmark|Traffic request rate/.test(text)) + 1,
  );
  const bar = own.flatMap((text) => withoutPrefix(text).split("\r")).findLast((text) => PROGRESS_BAR.test(text));
  return printedNumber(PROGRESS_BAR.exec(bar ?? "")?.[1]);
}

export function benchmarkServingConsole(): Scanner {
  const loads: Load[] = [];
  let result: Result = {};
  let openedAt: number | null = null;
  let sent: number | undefined;
  let damage: string | undefined;
  /** Where a benchmark began that has printed no block yet. */
  let begunAt: number | null = null;

  function close(complete: boolean): void {
    // Documentation prints blocks with placeholders for the numbers.
    if (Number.isInteger(result.completed) && Number(result.completed) >= 0) {
      // A bar with fewer than succeeded was of something else.
      if ((sent ?? -1) >= Number(result.completed)) result.num_prompts ??= sent;
      if (!complete) damage ??= `the result block at line ${openedAt} is cut short`;
      else loads.push(loadFromResult(result, "console"));
    }
    [result, openedAt] = [{}, null];
  }

  function line({ text: raw, number, above }: Line): void {
    const text = withoutPrefix(raw);
    if (/={3} ?Serving Benchmark Result/.test(text)) {
      if (openedAt !== null) close(false);
      [openedAt, begunAt] = [number, null];
      sent = requestsSent(above());
    } else if (openedAt === null && text.includes(BEGINNING)) begunAt = number;
    else if (openedAt === null && ARGUMENTS_LINE.test(text)) result = readArguments(text);
    // TensorRT-LLM puts a banner of = inside the block when requests failed, above the rates.
    else if (openedAt !== null && /={40}\W*$/.test(text.slice(-80)) && "duration" in result) close(true);
    else if (openedAt !== null && number - openedAt > MOST_LINES) close(false);
    else readRow(text, result);
  }

  return {
    triggers: [
      "Serving Benchmark Result",
      BEGINNING,
      "Namespace(",
      "TrafficArgs(",
      "Maximum request concurrency:",
      "Traffic request rate:",
    ],
    busy: () => openedAt !== null,
    line,
    finish() {
      if (openedAt !== null) close(false);
      // Only the last counts: clients that run side by side all begin before any of them prints.
      const reason = `The benchmark that began at line ${begunAt} has no results`;
      const lostLoads =
        begunAt === null ? [] : [{ label: "", reason, fields: loadFromResult(result, "console").fields }];
      return loads.length > 0 || damage ? { format: "benchmark-serving-console", loads, lostLoads, damage } : null;
    },
  };
}
