/** Server metrics in AIPerf's and Prometheus's layouts, for tests that need particular numbers. */

/** When the load of `recordsJsonl` begins, in epoch milliseconds. */
export const LOAD_START = 1_778_706_000_000;

export interface SampleSeries {
  name: string;
  type: "gauge" | "counter" | "histogram";
  endpoint?: string;
  labels?: Record<string, string>;
  stats: Record<string, number>;
  buckets?: Record<string, number>;
  timeslices?: object[];
}

type Where = Pick<SampleSeries, "endpoint" | "labels" | "timeslices">;

export const gauge = (name: string, avg: number, max = avg, where: Where = {}): SampleSeries => ({
  name,
  type: "gauge",
  stats: { avg, min: 0, max, p50: avg, p99: max },
  ...where,
});

export const counter = (name: string, total: number, where: Where = {}): SampleSeries => ({
  name,
  type: "counter",
  stats: { total },
  ...where,
});

export const histogram = (name: string, count: number, sum: number, where: Where = {}): SampleSeries => ({
  name,
  type: "histogram",
  stats: { count, sum, avg: sum / count },
  ...where,
});

export function serverJson(...all: SampleSeries[]): string {
  const metrics: Record<string, { type: string; description: string; series: object[] }> = {};
  for (const { name, type, endpoint = "node:8000", ...series } of all) {
    metrics[name] ??= { type, description: `About ${name}.`, series: [] };
    metrics[name].series.push({ endpoint_url: `http://${endpoint}/metrics`, ...series });
  }
  return JSON.stringify({ schema_version: "1.1", summary: { endpoints_configured: [] }, metrics }, null, 2);
}

export interface Scraped {
  waiting?: number;
  preemptions?: number;
  hits?: number;
  queries?: number;
  /** The seconds that each request so far was queued. */
  queued?: number[];
}

/** vLLM's `/metrics`. */
export function scrapeText({ waiting = 0, preemptions = 0, hits = 0, queries = 0, queued = [] }: Scraped): string {
  const labels = 'engine="0",model_name="acme/Tiny-1B"';
  const scalar = (type: string, name: string, value: number): string =>
    `# HELP vllm:${name} About ${name}.\n# TYPE vllm:${name} ${type}\nvllm:${name}{${labels}} ${value}\n`;
  const name = "vllm:request_queue_time_seconds";
  const buckets = ["0.3", "1.0", "5.0", "+Inf"].map(
    (le) => `${name}_bucket{${labels},le="${le}"} ${queued.filter((seconds) => !(seconds > Number(le))).length}\n`,
  );
  return [
    scalar("gauge", "num_requests_waiting", waiting),
    scalar("counter", "num_preemptions_total", preemptions),
    scalar("gauge", "num_preemptions_created", 1.7e9),
    `# TYPE ${name} histogram\n`,
    ...buckets,
    `${name}_count{${labels}} ${queued.length}\n`,
    `${name}_sum{${labels}} ${queued.reduce((sum, seconds) => sum + seconds, 0)}\n`,
    scalar("counter", "prefix_cache_hits_total", hits),
    scalar("counter", "prefix_cache_queries_total", queries),
  ].join("");
}
