import { run } from "@/lib/analysis/release/testing/compare";
import type { ExplainedRun } from "@/lib/domain/explanation/explanation";
import type { Metrics } from "@/lib/domain/runs/metrics";

export interface Served {
  /** Milliseconds of a request, and for `token` of each of its output tokens. */
  queue?: number;
  prefill?: number;
  token?: number;
  outside?: number;
  outputs?: number;
  /** False for a folder with no server metrics. */
  server?: boolean;
  metrics?: Metrics;
}

/** A run of 2,000 requests by a fixed number of users, whose metrics all follow from where a request's time goes. */
export function served(given: Served = {}, fields: Partial<ExplainedRun> = {}): ExplainedRun {
  const { queue = 5, prefill = 200, token = 10, outside = 5, outputs = 201, server = true } = given;
  const users = fields.concurrency ?? 64;
  const [first, decode] = [queue + prefill + outside, token * (outputs - 1)];
  const rate = (1000 * users) / (first + decode);
  const running = (rate * (prefill + decode)) / 1000;
  const ofServer = {
    "server_queue_time.mean": queue,
    "server_prefill_time.mean": prefill,
    "server_decode_time.mean": decode,
    "server_waiting.mean": (rate * queue) / 1000,
    "server_running.mean": running,
    "server_running.max": users,
    "server_kv_use.max": 0.6,
    server_preemptions: 0,
  };
  const metrics = {
    "ttft.mean": first,
    "tpot.mean": token,
    "tpot.std": token / 10,
    "e2e.mean": first + decode,
    "e2e.p25": 0.95 * (first + decode),
    "input_tokens.mean": 1000,
    "output_tokens.mean": outputs,
    request_throughput: rate,
    output_throughput: rate * outputs,
    duration: 600,
    ...(server ? ofServer : {}),
    ...given.metrics,
  };
  const summary = run("model", { size: 2000, isl: 1000, osl: outputs });
  const requests = { planned: 2000, ok: 2000, cancelled: 0, errored: 0, missing: 0 };
  return {
    ...summary,
    metrics,
    requests,
    uploadId: summary.id,
    labels: {},
    observations: [],
    gates: [],
    sources: [],
    silences: null,
    ...fields,
  };
}
