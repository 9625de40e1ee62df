import type { Load } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { asNumber, asText, hasKeys, parseDocuments } from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { isPresent, known } from "@/lib/util/collections";
import { isRecord } from "@/lib/util/text";

export const TOOL = "evalscope";

type Summary = Record<string, unknown>;

/** Each figure's labels, from today's back to those of 0.7. */
const LABELS = {
  duration: ["Test Duration (s)", "Time taken for tests (s)", "Time taken for tests (senconds)"],
  concurrency: ["Concurrency", "Number of concurrency"],
  rate: ["Request Rate (req/s)", "Request rate (req/s)"],
  total: ["Total Requests", "Total requests"],
  ok: ["Success Requests", "Succeed requests"],
  failed: ["Failed Requests", "Failed requests"],
  planned: ["Expected number of requests"],
  requests: ["Req Throughput (req/s)", "Request throughput (req/s)", "Average QPS"],
  output: [
    "Output Throughput (tok/s)",
    "Output token throughput (tok/s)",
    "Throughput(average tokens/s)",
    "Throughput(average output tokens per second)",
  ],
  tokens: ["Total Throughput (tok/s)", "Total token throughput (tok/s)"],
  embedded: ["Input Throughput (tok/s)", "Input token throughput (tok/s)"],
  e2e: ["Avg Latency (s)", "Average latency (s)"],
  ttft: ["Avg TTFT (ms)", "TTFT (ms)", "Average time to first token (s)"],
  tpot: ["Avg TPOT (ms)", "TPOT (ms)", "Average time per output token (s)"],
  chunk: ["Avg ITL (ms)", "ITL (ms)", "Average inter-token latency (s)", "Average package latency (s)"],
  isl: ["Avg Input Tokens", "Average input tokens per request"],
  osl: ["Avg Output Tokens", "Average output tokens per request"],
};
type Figure = keyof typeof LABELS;

/** A latency in milliseconds, by the unit in its label. Rounded, so that 0.2191 s is 219.1. */
export const inMilliseconds = (label: string, value: number): number =>
  label.endsWith("(s)") ? Number((value * 1000).toPrecision(12)) : value;

function figureOf(summary: Summary, name: Figure): number | undefined {
  const label = LABELS[name].find((each) => asNumber(summary[each]) !== undefined);
  const value = asNumber(summary[label ?? ""]);
  return label && value && ["e2e", "ttft", "tpot", "chunk"].includes(name) ? inMilliseconds(label, value) : value;
}

/** Seconds have four decimals. */
const ROUNDING_MS = 0.11;

/**
 * Up to 0.17.0, which counts "packages", its time per output token was in turn the whole run's over all tokens, a request's
 * with its first token, and the gap between chunks. The files name no version, so it is kept where it comes to ours.
 */
function isOurTpot(
  summary: Summary,
  { e2e = 0, ttft = 0, tpot = 0, osl = 0 }: Partial<Record<Figure, number>>,
): boolean {
  if (!("Average package per request" in summary)) return true;
  const ours = (e2e - ttft) / (osl - 1);
  return Math.abs(tpot - ours) <= ours * 0.05 + ROUNDING_MS / 2;
}

/** `outputs/20250505_164404/MODEL/`, with a folder for each load of a sweep below it. */
const modelIn = (path: string | undefined): string | undefined =>
  /(?:^|\/)\d{8}_\d{6}\/([^/]+)\//.exec(path ?? "")?.[1];

function loadOf(summary: Summary, path: string): Load {
  const count = (name: Figure): number | undefined => checkedCount(figureOf(summary, name), LABELS[name][0] ?? name);
  // It writes -1 or 0 for what it did not measure.
  const measured = (name: Figure): number | undefined => {
    const value = figureOf(summary, name);
    return value !== undefined && value > 0 ? value : undefined;
  };
  const [e2e, ttft, tpot, isl, osl, output] = (["e2e", "ttft", "tpot", "isl", "osl", "output"] as const).map(measured);
  // Without streaming it gives the whole latency as the time to the first token.
  const streaming = e2e && ttft && (osl ?? 0) > 1 ? e2e - ttft > ROUNDING_MS : undefined;
  const ownTpot = isOurTpot(summary, { e2e, ttft, tpot, osl }) ? [] : ["tpot"];
  const unmeasured = streaming === false ? ["ttft", "tpot", "chunk_latency", "user_throughput"] : ownTpot;
  const metrics = known({
    duration: measured("duration"),
    request_throughput: measured("requests"),
    output_throughput: output,
    total_throughput: measured("tokens") ?? (output && isl && osl ? (output * (isl + osl)) / osl : undefined),
    "e2e.mean": e2e,
    "ttft.mean": ttft,
    "tpot.mean": tpot,
    "chunk_latency.mean": measured("chunk"),
    "input_tokens.mean": isl,
    "output_tokens.mean": osl ?? (figureOf(summary, "osl") === 0 && !measured("embedded") ? 0 : undefined),
  }) as Metrics;
  const [ok, total] = [count("ok"), count("total")];
  const errored = count("failed") ?? (ok !== undefined && total !== undefined ? total - ok : undefined);
  if (ok === undefined || errored === undefined) throw new DamagedFile("it does not count its requests");
  return {
    tool: TOOL,
    source: "summary",
    fields: plausibleFields({
      model: [asText(summary["Result DB path"]), path].map(modelIn).find(isPresent),
      concurrency: measured("concurrency"),
      requestRate: measured("rate"),
      plannedRequests: measured("planned"),
      streaming,
    }),
    metrics: Object.fromEntries(
      Object.entries(metrics).filter(([key]) => !unmeasured.includes(key.split(".")[0] ?? "")),
    ),
    unmeasured,
    counts: { ok, cancelled: 0, errored },
    cancels: false,
  };
}

const isSummary = (value: unknown): value is Summary => isRecord(value) && LABELS.ok.some((label) => label in value);

export const evalscopeSummary: DocumentFormat = {
  name: "evalscope-summary",
  detect: ({ head }) => hasKeys(head, LABELS.ok.join("|"), LABELS.total.join("|")),
  async read(source) {
    const { values, damage } = parseDocuments(await source.text());
    const summaries = values.flat().filter(isSummary);
    if (summaries.length === 0 && damage) throw new DamagedFile(damage);
    return summaries.length === 0 ? null : { loads: summaries.map((each) => loadOf(each, source.path)), damage };
  },
};
