import type { Counts } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { asNumber, entriesAt, numberAt, textAt } from "@/lib/formats/text/json";
import { checkedCount } from "@/lib/formats/text/numbers";
import { known } from "@/lib/util/collections";
import { isAgentic, layoutOf } from "./deployment";

type Row = Record<string, unknown>;

const STAT = /^(?:mean|median|std|min|max|p\d\d?(?:\.\d+)?)$/;

/** A measure's statistics: flat, as `p90_ttft`, or in the later agentic rows nested under `request_metrics`. */
function statsOf(row: Row, flat: string, nested = `latency.${flat}`): [string, number][] {
  const named = Object.entries(row).flatMap(([key, cell]): [string, unknown][] =>
    key.endsWith(`_${flat}`) ? [[key.slice(0, -flat.length - 1), cell]] : [],
  );
  return [...named, ...entriesAt(row, `request_metrics.${nested}`)].flatMap(([stat, cell]): [string, number][] => {
    const value = asNumber(cell);
    return STAT.test(stat) && value ? [[stat === "median" ? "p50" : stat, value]] : [];
  });
}

const asMetrics = (family: string, stats: [string, number][], scale = 1): Metrics =>
  Object.fromEntries(stats.map(([stat, value]) => [`${family}.${stat}`, Number((value * scale).toPrecision(14))]));

/**
 * Most rows' interactivity is 1 over the same statistic of TPOT. Their `p90` is then the speed that 90% exceed, which is
 * our p10, and their mean is no mean.
 */
function userThroughput(row: Row): Metrics {
  const [speeds, times] = [statsOf(row, "intvty"), new Map(statsOf(row, "tpot"))];
  const ranks = speeds.filter(([stat]) => stat.startsWith("p"));
  const inverted =
    !isAgentic(row) ||
    "request_metrics" in row ||
    ranks.every(([stat, speed]) => Math.abs(speed * (times.get(stat) ?? 0) - 1) < 0.005);
  const mirrored = ranks.map(([stat, speed]): [string, number] => [
    `p${Number((100 - Number(stat.slice(1))).toFixed(4))}`,
    speed,
  ]);
  return asMetrics("user_throughput", inverted ? mirrored : speeds);
}

function throughputs(row: Row): Metrics {
  const { gpus, decodeGpus } = layoutOf(row);
  const times = (key: string, count: number | undefined): number | undefined => {
    const each = numberAt(row, key);
    return each !== undefined && count ? each * count : undefined;
  };
  const rate = (side: string): number | undefined =>
    numberAt(row, `${side}_tput_tps`, `request_metrics.throughput.${side}.tokens_per_second`);
  const [duration, ok] = [
    numberAt(row, "duration_seconds", "request_metrics.throughput.duration_seconds"),
    numberAt(row, "num_requests_successful"),
  ];
  return known({
    total_throughput: rate("total") ?? times("tput_per_gpu", gpus),
    // With fixed lengths it divides output by the decode GPUs alone. The board divides by all of them.
    output_throughput: rate("output") ?? times("output_tput_per_gpu", (!isAgentic(row) && decodeGpus) || gpus),
    request_throughput: ok && duration ? ok / duration : numberAt(row, "mean_qps"),
    duration,
  }) as Metrics;
}

export function metricsOf(row: Row): Metrics {
  const seconds = (family: string, name: string): Metrics => asMetrics(family, statsOf(row, name), 1000);
  const perToken = textAt(row, "tpot_unit") !== "decode_step";
  return {
    ...throughputs(row),
    ...seconds("ttft", "ttft"),
    ...seconds("e2e", "ttlt"),
    ...seconds("e2e", "e2el"),
    // An agentic row's ITL is a mean for each request, as AIPerf's is. The others' is benchmark_serving's.
    ...seconds(isAgentic(row) ? "tpot" : "chunk_latency", "itl"),
    ...(perToken && { ...seconds("tpot", "tpot"), ...userThroughput(row) }),
    ...asMetrics("input_tokens", statsOf(row, "input_tokens", "tokens.input")),
    ...asMetrics("output_tokens", statsOf(row, "output_tokens_actual", "tokens.output_actual")),
  };
}

export function countsOf(row: Row): Counts | null {
  const [ok, total, warmups] = [
    "num_requests_successful",
    "num_requests_total",
    "request_accounting.records_warmup_dropped",
  ].map((key) => checkedCount(numberAt(row, key), key));
  if (ok === undefined) return null;
  const failed = total === undefined ? null : total - (warmups ?? 0) - ok;
  // Between the rows that have `users` and those with an accounting, it wrote the number of successes twice.
  const errored = warmups === undefined && !("users" in row) && !failed ? null : failed;
  return { ok, cancelled: errored === null ? null : 0, errored };
}
