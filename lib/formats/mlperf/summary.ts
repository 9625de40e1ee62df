import type { Evidence, Load } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { DocumentFormat, Line, Scanner } from "@/lib/formats/format";
import { withoutPrefix } from "@/lib/formats/text/line-prefix";
import { printedNumber } from "@/lib/formats/text/numbers";
import { scanChunks } from "@/lib/formats/text/scan";
import { isPresent, known } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { clip, listInWords } from "@/lib/util/text";
import { fieldsOfPlace, isAudit, placeOf, TOOL } from "./submission";

const HEADING = "MLPerf Results Summary";
const MOST_LINES = 200;
const ROW = /^\s*([^:*]{2,70}?)\s*:\s*(\S.*?)\s*$/;
const LATENCY = /^(?:(min|max|mean)|(\d+\.\d+) percentile) (.+) \(ns\)$/;
/** Its time per output token leaves out the first, as ours does. */
const FAMILIES = new Map([
  ["latency", "e2e"],
  ["first token latency", "ttft"],
  ["time to output token", "tpot"],
  ["time per output token", "tpot"],
]);

/** A summary's rows, under their labels in lower case. */
type Rows = Map<string, string>;

const figure = (rows: Rows, ...labels: string[]): number | undefined =>
  labels.map((label) => printedNumber(rows.get(label))).find(isPresent);

function latenciesOf(rows: Rows): Metrics {
  const metrics: Metrics = {};
  for (const [label, cell] of rows) {
    const [, stat, percentile, name = ""] = LATENCY.exec(label) ?? [];
    const [family, nanoseconds] = [FAMILIES.get(name), printedNumber(cell)];
    // Where no first token was reported, LoadGen prints zeros or negative numbers.
    if (family && nanoseconds && nanoseconds > 0)
      metrics[`${family}.${stat ?? `p${Number(percentile)}`}`] = nanoseconds / 1e6;
  }
  return metrics;
}

/** "Tokens per second (inferred)" is the samples times a constant, so it is left out. */
function metricsOf(rows: Rows, isOffline: boolean): Metrics {
  const requests = figure(rows, "completed samples per second", "samples per second", "qps w/ loadgen overhead");
  const tokens = figure(rows, "completed tokens per second", "tokens per second", "tps w/ loadgen overhead");
  const latencies = latenciesOf(rows);
  const longest = latencies["e2e.max"];
  return known({
    request_throughput: requests,
    output_throughput: tokens,
    // Below 1, the two decimals of a rate are too few to divide by.
    "output_tokens.mean": tokens && requests && (requests >= 1 || isOffline) ? tokens / requests : undefined,
    // Offline issues every sample at once: its latencies are a queue's, and the longest is the length of the run.
    ...(isOffline ? { duration: longest && longest / 1000 } : latencies),
  }) as Metrics;
}

function whyInvalid(rows: Rows): string {
  const unmet = [...rows].flatMap(([label, cell]) =>
    /^no$/i.test(cell) ? (/^(.+) satisfied$/.exec(label)?.[1] ?? []) : [],
  );
  return `LoadGen calls its own run INVALID${unmet.length > 0 ? `: it does not satisfy its ${listInWords(unmet)}` : ""}`;
}

function loadOf(rows: Rows, path: string, source: Load["source"]): Load {
  const place = placeOf(path);
  const ran = clip(rows.get("scenario") ?? "", 40).replaceAll(" ", "");
  const scenario = ran === "Server" && /^interactive$/i.test(place.scenario ?? "") ? "Interactive" : ran;
  const valid = rows.get("result is") === "VALID";
  return {
    tool: TOOL,
    source,
    fields: {
      ...fieldsOfPlace(place, scenario),
      ...plausibleFields({
        // In the other scenarios this is only a guess, by which LoadGen sizes the run.
        requestRate: ran === "Server" ? figure(rows, "target_qps") : undefined,
        concurrency: /Stream/.test(ran) ? figure(rows, "samples_per_query") : undefined,
        outcome: valid ? "passed" : undefined,
      }),
    },
    metrics: metricsOf(rows, ran === "Offline"),
    counts: null,
    incomplete: valid ? undefined : whyInvalid(rows),
  };
}

function summaries(path: string, source: Load["source"]): Scanner {
  const loads: Load[] = [];
  const warnings: string[] = [];
  let open: { line: number; rows: Rows } | null = null;
  let damage: string | undefined;

  function close(): void {
    // The settings come last, and this one after those that are read.
    const whole = open?.rows.has("min_query_count") && open.rows.has("result is") && open.rows.has("scenario");
    if (open && !whole) damage ??= `the LoadGen summary at line ${open.line} is cut short`;
    else if (open && open.rows.get("mode")?.replace(" ", "") !== "AccuracyOnly")
      loads.push(loadOf(open.rows, path, source));
    open = null;
  }

  function line({ text: raw, number }: Line): void {
    const text = withoutPrefix(raw).slice(0, 300);
    const [, label, cell] = ROW.exec(text) ?? [];
    const errors = /^\s*(No|\d+) errors? encountered/i.exec(text)?.[1];
    if (Number(errors) > 0) warnings.push(`LoadGen logged ${plural(Number(errors), "error")}. See its detailed log.`);
    if (text.trim() === HEADING) {
      close();
      open = { line: number, rows: new Map() };
    } else if (errors || (open && number - open.line > MOST_LINES)) close();
    else if (label && cell && !open?.rows.has(label.toLowerCase())) open?.rows.set(label.toLowerCase(), cell);
  }

  return {
    triggers: [HEADING],
    busy: () => open !== null,
    line,
    finish() {
      close();
      const ofAccuracyRun = placeOf(path).scenario && path.endsWith("/accuracy/mlperf_log_summary.txt");
      return (loads.length > 0 || damage) && !isAudit(path) && !ofAccuracyRun
        ? { format: "mlperf-console", loads, warnings, damage }
        : null;
    },
  };
}

export const mlperfConsole = (path: string): Scanner => summaries(path, "console");

/** In accuracy mode, LoadGen measures nothing, and writes only how many warnings and errors it met. */
const OF_ACCURACY_MODE = /^\s*(?:No|\d+) warnings? encountered.*\s+(?:No|\d+) errors? encountered.*\s*$/i;

export const mlperfSummary: DocumentFormat = {
  name: "mlperf-summary",
  usualName: /^mlperf_log_summary\.txt$/,
  detect: ({ head, path }) =>
    (path.endsWith("mlperf_log_summary.txt") && head.includes(HEADING)) ||
    /^\s*={10,80}\s+MLPerf Results Summary\s/.test(head.slice(0, 200)) ||
    OF_ACCURACY_MODE.test(head.slice(0, 400)),
  async read(source): Promise<Evidence> {
    const scanner = summaries(source.path, "summary");
    const { format: _format, ...evidence } = scanner.finish(await scanChunks([scanner], source.chunks(), 1)) ?? {};
    return evidence;
  },
};
