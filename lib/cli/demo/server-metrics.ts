/** What TensorRT-LLM would report of a simulated load, as AIPerf exports it. */
import { sumBy } from "es-toolkit";
import type { LoadShape, SimulatedRequest } from "./aiperf-files";

/** `queuedShare` of the time to the first token was spent waiting for one of `slots`. */
export function serverMetricsFile(
  { concurrency }: LoadShape,
  requests: SimulatedRequest[],
  { slots, queuedShare }: { slots: number; queuedShare: number },
): string {
  const [first, whole] = [sumBy(requests, ({ ttft }) => ttft), sumBy(requests, ({ start, end }) => end - start)];
  const waiting = (concurrency * first * queuedShare) / whole;
  const metric = (type: string, stats: object): object => ({
    type,
    series: [{ endpoint_url: "localhost:8000/prometheus/metrics", labels: {}, stats }],
  });
  const gauge = (avg: number, max: number): object => metric("gauge", { avg, max });
  const seconds = (ms: number): object =>
    metric("histogram", { count: requests.length, sum: ms / 1000, avg: ms / 1000 / requests.length });
  const kvUse = (running: number): number => 0.03 + running / 320;
  return JSON.stringify({
    schema_version: "1.0",
    aiperf_version: "0.8.0",
    summary: { endpoints_configured: ["localhost:8000/prometheus/metrics"] },
    metrics: {
      trtllm_num_requests_waiting: gauge(waiting, Math.ceil(waiting * 1.1)),
      trtllm_num_requests_running: gauge(concurrency - waiting, slots),
      trtllm_kv_cache_utilization: gauge(kvUse(0.9 * slots), kvUse(slots)),
      trtllm_request_queue_time_seconds: seconds(first * queuedShare),
      trtllm_request_prefill_time_seconds: seconds(first * (1 - queuedShare)),
      trtllm_request_decode_time_seconds: seconds(whole - first),
    },
  });
}
