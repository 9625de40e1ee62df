import type { Load } from "@/lib/domain/ingest/evidence";
import type { Line, Scanner } from "@/lib/formats/format";
import { withoutPrefix } from "@/lib/formats/text/line-prefix";
import { printedNumber } from "@/lib/formats/text/numbers";
import { loadFromReport } from "./bench-report";

/** Each printed label, with its section and key in the JSON report. */
const ROWS: [RegExp, string, string][] = [
  [/^Model$/, "engine", "model"],
  [/^TensorRT.LLM Version$/, "engine", "version"],
  [/^Quantization$/, "engine", "quantization"],
  [/^Number of requests$/, "request_info", "num_requests"],
  [/^Number of concurrent requests$/, "request_info", "avg_num_concurrent_requests"],
  [/^Average Input Length/, "request_info", "avg_input_length"],
  [/^Average Output Length/, "request_info", "avg_output_length"],
  [/^TP Size$/, "world_info", "tp_size"],
  [/^PP Size$/, "world_info", "pp_size"],
  [/^EP Size$/, "world_info", "ep_size"],
  [/^Max Runtime Batch Size$/, "world_info", "max_batch_size"],
  [/^Max Runtime Tokens$/, "world_info", "max_num_tokens"],
  [/^Scheduling Policy$/, "world_info", "scheduling_policy"],
  [/^Request Throughput/, "performance", "request_throughput_req_s"],
  // In 0.16 "Token Throughput" is output only.
  [/^(?:Total Output|Token) Throughput/, "performance", "system_output_throughput_tok_s"],
  [/^Total Token Throughput/, "performance", "system_total_throughput_tok_s"],
  [/^Total Latency/, "performance", "total_latency_ms"],
  [/^Average request latency/, "performance", "avg_request_latency_ms"],
  [/^Per User Output Throughput/, "performance", "output_throughput_per_user_tok_s"],
  [/^Per User Output Speed/, "streaming_metrics", "token_output_speed_tok_s"],
  [/^Average time-to-first-token/, "streaming_metrics", "avg_ttft_ms"],
  [/^Average time-per-output-token/, "streaming_metrics", "avg_tpot_ms"],
];
const PERCENTILE_ROWS = new Map([
  ["Latency", ["performance", "request_latency_percentiles_ms"]],
  ["TTFT", ["streaming_metrics", "ttft_percentiles"]],
  ["TPOT", ["streaming_metrics", "tpot_percentiles"]],
  ["GTPS", ["streaming_metrics", "gen_tps_percentiles"]],
]);
const OPENING = /= (?:PYTORCH BACKEND|ENGINE DETAILS|AUTODEPLOY BACKEND)/;
const MOST_LINES = 150;

type Report = Record<string, Record<string, unknown>>;

function readRow(text: string, report: Report): void {
  const [, label = "", cell = ""] = /^\s*([^:]{2,70}?)\s*:\s*(\S.*?)\s*$/.exec(text.slice(0, 400)) ?? [];
  const [, tag = "", stat = ""] = /^\[(\w+)\] (\w+)$/.exec(label) ?? [];
  const [group, key] = PERCENTILE_ROWS.get(tag) ?? ROWS.find(([pattern]) => pattern.test(label))?.slice(1) ?? [];
  if (typeof group !== "string" || typeof key !== "string") return;
  const value = group === "engine" ? cell : (printedNumber(cell) ?? cell);
  const section = report[group] ?? {};
  report[group] = { ...section, [key]: stat ? { ...Object(section[key]), [stat.toLowerCase()]: value } : value };
}

export function trtllmBenchText(): Scanner {
  const loads: Load[] = [];
  let open: { line: number; report: Report; ruled: boolean } | null = null;
  let damage: string | undefined;

  function close(): void {
    if (open?.report.performance && open.ruled) loads.push(loadFromReport(open.report, "console"));
    else if (open?.report.request_info) damage ??= `the trtllm-bench report at line ${open.line} is cut short`;
    open = null;
  }

  function line({ text: raw, number }: Line): void {
    const text = withoutPrefix(raw);
    if (OPENING.test(text) || (!open && text.includes("= PERFORMANCE OVERVIEW"))) {
      close();
      open = { line: number, report: {}, ruled: false };
    } else if (open && (text.includes("= DATASET DETAILS") || number - open.line > MOST_LINES)) close();
    // A rule of = follows the figures, so a report without one was cut among them.
    else if (open && /^\s*={20}/.test(text)) open.ruled = Boolean(open.report.performance);
    else if (open) readRow(text, open.report);
  }

  return {
    triggers: ["= PYTORCH BACKEND", "= ENGINE DETAILS", "= AUTODEPLOY BACKEND", "= PERFORMANCE OVERVIEW"],
    busy: () => open !== null,
    line,
    finish() {
      close();
      return loads.length > 0 || damage ? { format: "trtllm-bench-text", loads, damage } : null;
    },
  };
}
