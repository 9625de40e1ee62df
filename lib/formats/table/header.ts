/** What a header says by itself. `Mean TTFT (ms)`, `mean_ttft_ms` and `ttft_avg_ms` are one name, statistic and unit. */
import { COUNTS, isMetricTarget, TOKEN_TOTALS } from "@/lib/domain/ingest/table";
import { SCALAR_FIELDS } from "@/lib/domain/runs/fields";
import { METRIC_FAMILIES, metricInfo } from "@/lib/domain/runs/metrics";
import { DISTRIBUTIONS, SCALARS } from "@/lib/formats/aiperf/metric-names";
import { KEYS } from "@/lib/formats/benchmark-serving/console";
import { FAMILIES } from "@/lib/formats/benchmark-serving/result";

const SPELT_UNITS: [unit: string, spellings: string][] = [
  ["tokens/s", "(?:tok|toks|tokens?|t)_(?:per_)?(?:s|sec|second)(?:_(?:per_)?user)?|tps"],
  ["tokens/min", "(?:tok|toks|tokens?)_(?:per_)?(?:min|minute)|tpm"],
  ["requests/s", "(?:req|reqs|requests?)_(?:per_)?(?:s|sec|second)|rps|qps"],
  ["requests/min", "(?:req|reqs|requests?)_(?:per_)?(?:min|minute)|rpm|qpm"],
  ["ms", "ms|msec|millis|milliseconds?"],
  ["us", "us|[µμ]s|usec|microseconds?"],
  ["ns", "ns|nanoseconds?"],
  ["s", "s|secs?|seconds?"],
  // `min` alone is a statistic.
  ["min", "mins|minutes?"],
  ["%", "pct|percent"],
  ["W", "w|watts?"],
  ["GiB", "gib"],
];
const UNITS = SPELT_UNITS.map(([unit, spellings]) => ({ unit, pattern: new RegExp(`_(?:${spellings})(?=_)`) }));
const STAT = /_(mean|avg|average|median|min|max|std(?:_?dev)?|p\d{1,2}(?:[._]\d{1,2})?|p999|p100)(?=_)/;
const STATS = new Map(Object.entries({ avg: "mean", average: "mean", median: "p50", p999: "p99.9" }));

/** Lower case, with one `_` between words. */
export function wordsOf(header: string): string {
  return header
    .replace(/([a-z]{2})([A-Z][a-z])/g, "$1_$2")
    .toLowerCase()
    .replaceAll("%", " pct ")
    .replace(/\/\s*gpu\b/, " per gpu")
    .replace(/(?<![a-z])tput(?![a-z])/, "throughput")
    .replace(/(?<!\d)\.|\.(?!\d)|[^\p{L}\p{N}.]+/gu, " ")
    .trim()
    .replace(/ +/g, "_");
}

function withoutUnit(words: string): { rest: string; unit: string | null } {
  const found = UNITS.find(({ pattern }) => pattern.test(`_${words}_`));
  return found
    ? { rest: `_${words}_`.replace(found.pattern, "").slice(1, -1), unit: found.unit }
    : { rest: words, unit: null };
}

/** A unit as it is written after a number, or undefined. */
export function unitNamed(text: string): string | undefined {
  const { rest, unit } = withoutUnit(wordsOf(text));
  return rest === "min" && !unit ? "min" : rest === "" && unit ? unit : undefined;
}

/** benchmark_serving's JSON keys. Its reader has the console's label for each. */
const OF_BENCHMARK_SERVING = new Map(
  Object.entries({
    completed: "requests.ok",
    failed: "requests.errored",
    num_prompts: "requests.planned",
    max_concurrency: "concurrency",
    request_rate: "requestRate",
    request_goodput: "goodput",
    total_token_throughput: "total_throughput",
    user_throughput: "user_e2e_throughput.mean",
    model_id: "model",
    random_input_len: "isl",
    random_output_len: "osl",
  }),
);

/** Other spellings, where they can mean only one thing. */
const SPELLINGS: Record<string, string> = {
  concurrency: "conc concurrent_requests num_concurrent_requests concurrent_users",
  requestRate: "req_rate target_rate",
  isl: "input_len input_length prompt_len prompt_length input_sequence_length",
  osl: "output_len output_length output_sequence_length",
  model: "model_name",
  hardware: "gpu gpu_type gpu_name gpu_model",
  gpus: "num_gpus gpu_count n_gpus",
  startedAt: "date timestamp start_time",
  "requests.ok":
    "request_count success successful succeeded successes success_count num_success completed_requests completed_turns ok",
  "requests.errored":
    "error_request_count errors failures error_count failed_count fail_count num_errors num_failed failed_turns",
  "requests.planned": "planned_requests num_requests",
};

/** What each name is read as. */
const NAMES = new Map<string, string>();
function know(name: string, target: string): void {
  if (!NAMES.has(name)) NAMES.set(name, target);
}
for (const [key, target] of OF_BENCHMARK_SERVING) know(key, target);
for (const [label, key] of KEYS) know(withoutUnit(wordsOf(label)).rest, OF_BENCHMARK_SERVING.get(key) ?? key);
for (const [name, target] of SCALARS) know(name, target);
for (const [target, names] of Object.entries(SPELLINGS)) for (const name of names.split(" ")) know(name, target);
for (const target of [...COUNTS, ...TOKEN_TOTALS, ...SCALAR_FIELDS])
  for (const name of [wordsOf(target), target.toLowerCase()]) if (!NAMES.has(name)) know(name, target);

const DISTRIBUTION_NAMES = new Map([
  ...FAMILIES,
  ...DISTRIBUTIONS,
  ["e2e_request_latency", "e2e"],
  ["isl", "input_tokens"],
  ["osl", "output_tokens"],
]);
// People's own "KV cache use" or "Queue time" may be in any unit, so a server's metric is known only by its key.
for (const [key, { label, distribution, server }] of Object.entries(METRIC_FAMILIES))
  for (const name of server ? [] : [key, wordsOf(label)])
    if (distribution) DISTRIBUTION_NAMES.set(name, key);
    else know(name, key);

/** Names that the unit completes: `output_tok_s`. */
const WITH_UNIT = new Map(
  Object.entries({
    "output tokens/s": "output_throughput",
    "out tokens/s": "output_throughput",
    "total tokens/s": "total_throughput",
    "throughput requests/s": "request_throughput",
  }),
);

export interface Header {
  words: string;
  /** Its words without the statistic and unit. */
  name: string;
  stat: string | null;
  unit: string | null;
  /** A family alone, such as `ttft`, where the header has no statistic. */
  target: string | null;
  /** Whether it has something in brackets that is no unit known here. */
  oddUnit: boolean;
}

function parse(words: string): Omit<Header, "oddUnit"> {
  const rate = NAMES.get(/^(.+)_per_s(?:ec(?:ond)?)?$/.exec(words)?.[1] ?? "");
  if (rate && metricInfo(rate).unit.endsWith("/s"))
    return { words, name: rate, stat: null, unit: metricInfo(rate).unit, target: rate };
  const { rest, unit } = NAMES.has(words) ? { rest: words, unit: null } : withoutUnit(words);
  const whole = NAMES.get(rest) ?? WITH_UNIT.get(`${rest} ${unit}`);
  if (whole) return { words, name: rest, stat: null, unit, target: whole };
  const written = STAT.exec(`_${rest}_`)?.[1];
  const stat = written ? (STATS.get(written) ?? written.replace(/^std.*/, "std").replace("_", ".")) : null;
  const name = `_${rest}_`.replace(STAT, "").slice(1, -1);
  const family = DISTRIBUTION_NAMES.get(name);
  if (family) return { words, name, stat, unit, target: stat ? `${family}.${stat}` : family };
  // AIPerf gives every figure as an average, its counts too.
  const scalar = stat === "mean" ? (NAMES.get(name) ?? WITH_UNIT.get(`${name} ${unit}`)) : undefined;
  const fits = scalar && (isMetricTarget(scalar) || name.endsWith("request_count"));
  return { words, name, stat, unit, target: fits ? scalar : null };
}

export function readHeader(text: string): Header {
  const words = wordsOf(text.replace(/([([])\s*min\s*([)\]])/i, "$1minutes$2"));
  const key = text.toLowerCase();
  if (isMetricTarget(key)) {
    const { family, stat, unit } = metricInfo(key);
    return { words, name: family, stat, unit, target: key, oddUnit: false };
  }
  const whole = parse(words);
  if (whole.target) return { ...whole, oddUnit: false };
  const [, before, bracket = ""] = /^(.+?)\s*[([]([^()[\]]+)[)\]]$/.exec(text) ?? [];
  const bare = before ? parse(wordsOf(before)) : null;
  const isMetric = bare?.target && metricInfo(bare.target).unit;
  return isMetric
    ? { ...bare, words, oddUnit: !/^(?:tokens?|requests?)$/i.test(bracket) }
    : { ...whole, oddUnit: false };
}

/** Whether a name is a spelling of people's own, rather than a tool's or the board's. */
export function isLooseSpelling({ name, target }: Header): boolean {
  return SPELLINGS[target ?? ""]?.split(" ").includes(name) ?? false;
}

export const isAiperfName = ({ name }: Header): boolean =>
  name.includes("_") && (DISTRIBUTIONS.has(name) || SCALARS.has(name));
