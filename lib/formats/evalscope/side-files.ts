import type { Fields } from "@/lib/domain/runs/fields";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { asNumber, hasKeys, numberAt, parseDocuments, parseObject, textAt } from "@/lib/formats/text/json";
import { known } from "@/lib/util/collections";
import { isRecord } from "@/lib/util/text";
import { inMilliseconds, TOOL } from "./summary";

/** Its ITL is the gap between chunks, and its output throughput a request's, first token included. */
const FAMILIES: [RegExp, string][] = [
  [/^(?:TTFT|Time to first token|First Chunk Latency) \(m?s\)$/, "ttft"],
  [/^ITL \(m?s\)$/, "chunk_latency"],
  [/^TPOT \(m?s\)$/, "tpot"],
  [/^Latency \(m?s\)$/, "e2e"],
  [/^Input tokens$/, "input_tokens"],
  [/^Output tokens$/, "output_tokens"],
  [/^(?:Output (?:throughput)?\(tok\/s\)|Throughput\(tokens\/s\))$/, "user_e2e_throughput"],
  [/^Decode \(tok\/s\)$/, "user_throughput"],
];

function percentilesOf(row: Record<string, unknown>): Metrics {
  const [, rank, extreme] =
    /^(?:(\d\d?(?:\.\d+)?)%|(min|max))$/.exec(textAt(row, "Percentiles", "Percentile") ?? "") ?? [];
  const stat = extreme ?? (rank && `p${rank}`);
  const metrics: Metrics = {};
  for (const [label, cell] of stat ? Object.entries(row) : []) {
    const [family, value] = [FAMILIES.find(([pattern]) => pattern.test(label))?.[1], asNumber(cell)];
    // Before it had an ITL column, the gaps between chunks were headed TPOT.
    const meant = family === "tpot" && !("ITL (s)" in row || "ITL (ms)" in row) ? "chunk_latency" : family;
    if (meant && value && value > 0 && value < 1e12) metrics[`${meant}.${stat}`] = inMilliseconds(label, value);
  }
  return metrics;
}

const summaryBeside = (path: string): string => path.replace(/(?:percentiles?|args)(?=[^/]*$)/, "summary");

export const evalscopePercentiles: DocumentFormat = {
  name: "evalscope-percentiles",
  detect: ({ head }) => /^\s*\[\s*\{[^{}]*"Percentiles?"\s*:\s*"(?:\d+%|min)"/.test(head.slice(0, 2000)),
  async read(source) {
    const { values, damage } = parseDocuments(await source.text());
    if (damage) throw new DamagedFile(damage);
    const metrics: Metrics = Object.assign({}, ...values.flat().filter(isRecord).map(percentilesOf));
    return { loadDetails: [{ tool: TOOL, of: summaryBeside(source.path), metrics }] };
  },
};

const NO_LONGEST_PROMPT = 131_072;

function settingsOf(args: Record<string, unknown>): Fields {
  const dataset = textAt(args, "dataset");
  const [shortest = 0, longest = 0] = [numberAt(args, "min_prompt_length"), numberAt(args, "max_prompt_length")];
  const [fewest = Number.NaN, most = fewest] = [0, 1].map((end) => numberAt(args, "max_tokens", `max_tokens.${end}`));
  // For other data sets the two lengths only filter, and with turns or a trace `number` is not of requests.
  const drawn = dataset === "random" && longest < NO_LONGEST_PROMPT && !args.prompt;
  const counted = !args.duration && !args.multi_turn && !args.scenario && !/trace|turn/.test(dataset ?? "");
  return plausibleFields({
    model: textAt(args, "model", "model_id"),
    requestRate: numberAt(args, "rate"),
    plannedRequests: counted ? numberAt(args, "number") : undefined,
    streaming: args.stream,
    isl: drawn ? Math.round((shortest + longest) / 2) + (numberAt(args, "prefix_length") ?? 0) : undefined,
    osl: drawn ? Math.round((fewest + most) / 2) : undefined,
    labels: known({ dataset }),
  });
}

export const evalscopeArguments: DocumentFormat = {
  name: "evalscope-arguments",
  detect: ({ head }) => hasKeys(head, "log_every_n_query", "parallel", "max_prompt_length"),
  read: async (source) => ({
    loadDetails: [{ tool: TOOL, of: summaryBeside(source.path), fields: settingsOf(parseObject(await source.text())) }],
  }),
};

/** Each sample's answer and mark. They speak of latency too, and would otherwise seem an unread load. */
export const evalscopeSamples: DocumentFormat = {
  name: "evalscope-samples",
  detect: ({ head, path }) =>
    /(?:^|\/)(?:predictions|reviews)\/[^/]+\/[^/]+\.jsonl$/.test(path) &&
    hasKeys(head, "model_output|sample_score|answer_id"),
  read: async () => ({}),
};
