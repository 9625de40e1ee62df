import type { Load } from "@/lib/domain/ingest/evidence";
import type { Line, Scanner } from "@/lib/formats/format";
import { printedNumber } from "@/lib/formats/text/numbers";
import { argumentReader } from "@/lib/formats/text/python-arguments";
import { known } from "@/lib/util/collections";
import { latencyLoad, throughputLoad } from "./result";

/** The earliest versions print one rate of tokens, which is the total. */
const THROUGHPUT =
  /\bThroughput: ([\d.]+) requests\/s, ([\d.]+) (?:tokens\/s|total tokens\/s, ([\d.]+) output tokens\/s)/;
const TOKENS = /\bTotal num (prompt|output) tokens: +(\d+)\s*$/;
const LATENCY = /\b(?:(Avg|Std)|(\d+)% percentile) latency: ([\d.e-]+) seconds/;
const PROMPTS_BAR = /Processed prompts: 100%\|[^|]*\| *(\d+)\/\1 \[/g;
const readArguments = argumentReader(
  ...["model", "backend", "dataset", "dataset_name", "dataset_path", "num_prompts", "batch_size"],
  ...["(?:random_)?(?:in|out)put_len", "(?:tensor|pipeline)_parallel_size"],
);

type Result = Record<string, unknown>;

/** The lines that follow a result's first come straight after it. */
export function vllmOfflineConsole(): Scanner {
  const results: { line: number; result: Result; loadOf: typeof latencyLoad }[] = [];
  let settings: Result = {};

  function begin(line: number, result: Result, loadOf: typeof latencyLoad): void {
    results.push({ line, result: { ...settings, ...known(result) }, loadOf });
    settings = {};
  }

  function line({ text, number, above }: Line): void {
    const last = results.at(-1);
    const open = last && number - last.line < 20 ? last.result : {};
    const [, requests, tokens, output] = THROUGHPUT.exec(text) ?? [];
    const [, side, count] = TOKENS.exec(text) ?? [];
    const [, stat, rank, seconds] = LATENCY.exec(text) ?? [];
    if (text.includes("Namespace(")) settings = readArguments(text);
    else if (requests) {
      const result = {
        requests_per_second: printedNumber(requests),
        tokens_per_second: printedNumber(tokens),
        output_tokens_per_second: printedNumber(output),
        num_prompts: settings.num_prompts ?? printedNumber([...above().matchAll(PROMPTS_BAR)].at(-1)?.[1]),
      };
      begin(number, result, throughputLoad);
    } else if (side) open[`total_${side}_tokens`] = Number(count);
    else if (stat === "Avg") begin(number, { avg_latency: printedNumber(seconds), percentiles: {} }, latencyLoad);
    else if (stat) open.std_latency = printedNumber(seconds);
    else if (rank) Object.assign(open.percentiles ?? {}, { [rank]: printedNumber(seconds) });
  }

  /** Other programs print an average latency too, but not these percentiles after it. */
  function loadsOf({ result, loadOf }: (typeof results)[number]): Load[] {
    if (loadOf === latencyLoad) return "50" in Object(result.percentiles) ? [loadOf(result, "console")] : [];
    const total = Number(result.total_prompt_tokens) + Number(result.total_output_tokens);
    // A count that the rates contradict is of another benchmark's bar, or was cut short.
    const byRates = (total * Number(result.requests_per_second)) / Number(result.tokens_per_second);
    const slack = 0.01 + 0.005 / Number(result.requests_per_second);
    const fits = Math.abs(byRates / Number(result.num_prompts) - 1) <= slack;
    const { total_prompt_tokens: _input, total_output_tokens: _output, ...rates } = result;
    return [loadOf(fits ? { ...result, total_num_tokens: total } : rates, "console")];
  }

  return {
    triggers: ["Namespace(", " requests/s, ", "Total num ", "Avg latency: ", "Std latency: ", "% percentile latency: "],
    busy: () => false,
    line,
    finish() {
      const loads = results.flatMap(loadsOf);
      return loads.length > 0 ? { format: "vllm-offline-console", loads } : null;
    },
  };
}
