/** Finds a worker or GPU that stands apart from those with the same job. */
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatServerValue } from "@/lib/domain/server-metrics/format-value";
import type { UnlikeWorker, WorkerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { groupBy } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";

type Side = "above" | "below";

/** A value is unlike the median of its peers' when it is `times` as far from 0, or as near, and differs by `least`. */
const RULES: Record<string, { sides: Side[]; times: number; least: number }> = {
  "server_waiting.mean": { sides: ["above"], times: 3, least: 1 },
  "server_queue_time.mean": { sides: ["above"], times: 3, least: 100 },
  "server_running.mean": { sides: ["below", "above"], times: 2, least: 2 },
  "server_kv_use.mean": { sides: ["above", "below"], times: 1.5, least: 0.15 },
  server_preemptions: { sides: ["above"], times: 4, least: 5 },
  "server_prefill_time.mean": { sides: ["above"], times: 1.5, least: 20 },
  "server_decode_time.mean": { sides: ["above"], times: 1.5, least: 20 },
  server_prefill_speed: { sides: ["below"], times: 1.5, least: 0 },
  server_decode_speed: { sides: ["below"], times: 1.5, least: 0 },
  prefix_cache_hit_rate: { sides: ["below"], times: 1.3, least: 0.15 },
  speculation_accept_length: { sides: ["below"], times: 1.2, least: 0.3 },
  gpu_power: { sides: ["below", "above"], times: 1.3, least: 50 },
  gpu_utilization: { sides: ["below"], times: 1.3, least: 0.2 },
};

function unlikeIn(peers: WorkerMetrics[], metric: string): UnlikeWorker[] {
  const { sides = [], times = 1, least = 0 } = RULES[metric] ?? {};
  const measured = peers.flatMap(({ name, metrics }) =>
    metrics[metric] === undefined ? [] : [{ name, value: metrics[metric] }],
  );
  const apart = measured.flatMap(({ name, value }) => {
    const usual = median(measured.flatMap((other) => (other.name === name ? [] : other.value)));
    const side: Side = value > usual ? "above" : "below";
    // Of two, each is unlike the other, and the one on the worse side is named.
    const counts = measured.length === 2 ? side === sides[0] : sides.includes(side);
    const isFar = Math.max(value, usual) > times * Math.min(value, usual) && Math.abs(value - usual) >= least;
    return counts && isFar ? [{ name, value, usual }] : [];
  });
  // When many stand apart there is no norm: half of a node's GPUs may simply not be in use.
  if (apart.length > Math.max(1, measured.length / 4)) return [];
  const { label, stat } = metricInfo(metric);
  const what = stat ? `${metricInfo(metricInfo(metric).family).label}, on average` : label;
  return apart.map(({ name, value, usual }) => ({
    worker: name,
    metric,
    text: `${what}: ${formatServerValue(metric, value)}, against ${formatServerValue(metric, usual)} on ${measured.length === 2 ? "its peer" : "its peers"}.`,
  }));
}

export function unlikeWorkers(workers: WorkerMetrics[]): UnlikeWorker[] {
  return [...groupBy(workers, ({ role }) => role).values()].flatMap((peers) =>
    Object.keys(RULES).flatMap((metric) => unlikeIn(peers, metric)),
  );
}
