/** Synthetic perf results, as metrics and as the AIPerf summary that holds them. */
import { randomFor } from "@/lib/cli/demo/random";
import { DISTRIBUTIONS } from "@/lib/formats/aiperf/metric-names";

export const METRICS_EACH = 68;
export const SUMMARY_NAME = "profile_export_aiperf.json";
const REQUESTS = 400;

export interface Fields {
  model: string;
  hardware: string;
  gpus: number;
  isl: number;
  osl: number;
  concurrency: number;
  build: string;
  startedAt: string;
  test: string;
  streaming: boolean;
}

export interface Result {
  fields: Fields;
  metrics: Record<string, number>;
}

const ALL_STATS = { mean: 1.02, p1: 0.7, p5: 0.8, p10: 0.85, p25: 0.9, p50: 1, p75: 1.1, p90: 1.2, p95: 1.3, p99: 1.5 };
const RANGE = { min: 0.6, max: 1.9, std: 0.15 };
const LENGTH_STATS = { mean: 1, p50: 1, p99: 1, min: 1, max: 1, std: 0 };

/** `level` scales its speed: 1 is usual. Noise is 0.4%, and the same for the same fields. */
export function resultOf(fields: Fields, level = 1): Result {
  const { model, hardware, isl, osl, concurrency } = fields;
  const random = randomFor(JSON.stringify(fields));
  const tpot = ((8 + concurrency / 10) * randomFor(model + hardware).jitter(0.3) * random.jitter(0.004)) / level;
  const e2e = tpot * (osl + 20);
  const spread = (family: string, centre: number, stats: Record<string, number>): [string, number][] =>
    Object.entries(stats).map(([stat, factor]) => [`${family}.${stat}`, centre * factor]);
  const rate = (1000 * concurrency) / e2e;
  const centres = { ttft: 20 * tpot, tpot, e2e, user_throughput: 1000 / tpot };
  const metrics = Object.fromEntries([
    ...Object.entries(centres).flatMap(([family, centre]) => spread(family, centre, { ...ALL_STATS, ...RANGE })),
    ...spread("input_tokens", isl, LENGTH_STATS),
    ...spread("output_tokens", osl, LENGTH_STATS),
    ["request_throughput", rate],
    ["output_throughput", rate * osl],
    ["total_throughput", rate * (isl + osl)],
    ["duration", REQUESTS / rate],
  ]);
  return { fields, metrics };
}

/** As a line of an imported history. */
export function historyLine({ fields, metrics }: Result): object {
  return { ...fields, metrics, requests: { planned: REQUESTS, ok: REQUESTS, errored: 0 } };
}

export function summaryOf({ fields, metrics }: Result): string {
  const distributions = [...DISTRIBUTIONS].flatMap(([key, family]) => {
    const stats = Object.entries(metrics)
      .filter(([name]) => key !== family && name.startsWith(`${family}.`))
      .map(([name, value]) => [name.slice(family.length + 1).replace("mean", "avg"), value]);
    const unit = family.endsWith("tokens") ? "tokens" : family === "user_throughput" ? "tokens/sec/user" : "ms";
    return stats.length > 0 ? [[key, { unit, ...Object.fromEntries(stats) }]] : [];
  });
  const summary = {
    aiperf_version: "0.8.0",
    request_count: { unit: "requests", avg: REQUESTS },
    request_throughput: { unit: "requests/sec", avg: metrics.request_throughput },
    output_token_throughput: { unit: "tokens/sec", avg: metrics.output_throughput },
    total_token_throughput: { unit: "tokens/sec", avg: metrics.total_throughput },
    benchmark_duration: { unit: "sec", avg: metrics.duration },
    ...Object.fromEntries(distributions),
    input_config: {
      endpoint: { model_names: [fields.model], streaming: true },
      loadgen: { concurrency: fields.concurrency, request_count: REQUESTS },
    },
    was_cancelled: false,
    error_summary: [],
  };
  return JSON.stringify(summary, null, 2);
}

export function fieldsOf(
  { model, hardware, concurrency }: Pick<Fields, "model" | "hardware" | "concurrency">,
  build: string,
  startedAt: number,
): Fields {
  const test = `perf/test_perf.py::test_perf[${model}-con${concurrency}]`;
  return {
    model,
    hardware,
    gpus: 8,
    isl: 1024,
    osl: 1024,
    concurrency,
    build,
    startedAt: new Date(startedAt).toISOString(),
    test,
    streaming: true,
  };
}

const HARDWARE = ["GB300", "B200", "H200"];

/** Each model on each hardware at each concurrency. */
export function casesOf(
  models: string[],
  concurrencies: number[],
): Pick<Fields, "model" | "hardware" | "concurrency">[] {
  return models.flatMap((model) =>
    HARDWARE.flatMap((hardware) => concurrencies.map((concurrency) => ({ model, hardware, concurrency }))),
  );
}
