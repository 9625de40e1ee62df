/** Sorts series into workers, so that each request is counted once. A worker is what has a queue and a KV cache of its own. */
import { maxBy, omit, uniq } from "es-toolkit";
import type { Labels, Series, Totals } from "@/lib/domain/server-metrics/series";
import type { WorkerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { knownTypeOf, plainName, signalOf, TIMES } from "@/lib/domain/server-metrics/vocabulary";
import { groupBy, isPresent } from "@/lib/util/collections";
import { compareNaturally } from "@/lib/util/text";

export interface Worker extends Pick<WorkerMetrics, "name" | "role"> {
  /** By `signalOf`. There are several where other labels, such as a model's name, split one. */
  signals: Map<string, Series[]>;
}

/** The ranks of one worker all see the same requests. */
const RANKS = ["tp_rank", "pp_rank", "moe_ep_rank", "attn_cp_rank", "attn_tp_rank"];
const ROLE_LABELS = ["engine_type", "disaggregation_mode", "worker_type", "dynamo_component", "role"];

/** SGLang counts tokens for all of its data-parallel engines together. */
const engineOf = ({ engine, dp_rank }: Labels): string | undefined =>
  (engine ?? dp_rank) && `engine ${engine ?? dp_rank}`;

/** What tells apart the workers behind one address, and how it reads in a name. */
const PARTS: ((labels: Labels) => string | undefined)[] = [
  (labels) => labels.worker_id ?? labels.pod ?? labels.instance ?? labels.worker,
  (labels) => roleOf(labels) ?? undefined,
  engineOf,
];

function roleOf(labels: Labels): Worker["role"] {
  const said = ROLE_LABELS.map((label) => labels[label] ?? "").join(" ");
  return /prefill|context/.test(said) === /decode|generation/.test(said)
    ? null
    : /prefill|context/.test(said)
      ? "prefill"
      : "decode";
}

export const isFrontends = ({ name }: Series): boolean => name.startsWith("dynamo_frontend_");

const isLeader = ({ labels }: Series): boolean => RANKS.every((rank) => (labels[rank] ?? "0") === "0");

/** One process that was scraped both as `localhost` and under its host's name. */
function aliases(all: Series[]): string[] {
  const starts = all.filter(({ name, totals }) => name === "process_start_time_seconds" && totals?.stats?.max);
  const processes = groupBy(starts, ({ endpoint, totals }) => `${endpoint.split(":").at(-1)} ${totals?.stats?.max}`);
  return [...processes.values()].flatMap((same) =>
    uniq(same.map(({ endpoint }) => endpoint)).filter(
      (endpoint, _, both) => both.length === 2 && endpoint.startsWith("localhost:"),
    ),
  );
}

/** Drops what only repeats a worker's numbers: a frontend that passes them on, an alias, and a worker's other nodes. */
function withoutRepeats(all: Series[]): Series[] {
  const frontends = new Set(all.filter(isFrontends).map(({ endpoint }) => endpoint));
  const repeated = aliases(all);
  const known = all.filter((each) => knownTypeOf(each) && !repeated.includes(each.endpoint));
  return [...groupBy(known, signalOf).values()].flatMap((alike) => {
    const direct = alike.filter(({ endpoint }) => !frontends.has(endpoint));
    const homes = new Map([...alike, ...direct].map(({ labels, endpoint }) => [labels.worker_id, endpoint]));
    const led = new Set(alike.filter(isLeader).map(({ endpoint }) => endpoint));
    const isNamed = direct.every(({ labels }) => labels.worker_id);
    return alike.filter((each) => {
      const { labels, endpoint } = each;
      if (isFrontends(each)) return true;
      if (led.size > 0 && !led.has(endpoint) && !labels.dp_rank) return false;
      // Dynamo's ids are long, and unique. A short one may be a number that each node begins again.
      if (labels.worker_id && isNamed && (frontends.has(endpoint) || labels.worker_id.length > 8))
        return homes.get(labels.worker_id) === endpoint;
      return !frontends.has(endpoint) || direct.length === 0;
    });
  });
}

function scaled({ stats, total, count, buckets }: Totals, factor: number): Totals {
  const times = (value: number | undefined): number | undefined => value && value * factor;
  return {
    stats,
    total: times(total),
    count: times(count),
    buckets: buckets?.map(([bound, upTo]) => [bound, upTo * factor]),
  };
}

/** Of the ranks' copies, a histogram's each count for a part, and otherwise the busiest stands for all. */
function onceEach(series: Series[]): Series[] {
  // With priorities, SGLang gives the total and then each priority's share of it.
  const hasTotal = series.some(({ labels }) => !labels.priority);
  const whole = series.filter(({ labels, type }) => type !== "gauge" || !hasTotal || !labels.priority);
  return [...groupBy(whole, ({ labels }) => JSON.stringify(omit(labels, [...RANKS, "pid"]))).values()].flatMap(
    (copies) =>
      copies[0]?.type === "histogram"
        ? copies.map((each) => ({ ...each, totals: each.totals && scaled(each.totals, 1 / copies.length) }))
        : (maxBy(copies, ({ totals }) => totals?.total ?? totals?.stats?.mean ?? 0) ?? []),
  );
}

/** A prefill worker answers with one token, so its requests spend no time in decoding. */
function onlyPrefills({ signals }: Worker): boolean {
  const decoding = (TIMES.server_decode_time ?? []).flatMap((name) => signals.get(plainName(name)) ?? []);
  return (
    decoding.length > 0 &&
    decoding.every(({ totals: { count = 0, total = 0 } = {} }) => count > 0 && total / count < 1e-4)
  );
}

function withRoles(workers: Worker[]): Worker[] {
  const roles = workers.map((worker) => worker.role ?? (onlyPrefills(worker) ? "prefill" : null));
  const isSplit = roles.includes("prefill") && roles.some((role) => role !== "prefill");
  return workers.map((worker, at) => ({ ...worker, role: isSplit ? (roles[at] ?? "decode") : worker.role }));
}

export function workersOf(all: Series[]): Worker[] {
  const byEndpoint = groupBy(withoutRepeats(all), ({ endpoint }) => endpoint);
  const workers = [...byEndpoint].flatMap(([endpoint, series]) => {
    const telling = PARTS.filter((part) => uniq(series.map(({ labels }) => part(labels)).filter(isPresent)).length > 1);
    const nameOf = ({ labels }: Series): string =>
      [byEndpoint.size > 1 && endpoint, ...telling.map((part) => part(labels) ?? (part === engineOf && "all engines"))]
        .filter(Boolean)
        .join(" ") || "server";
    return [...groupBy(series, nameOf)].map(
      ([name, own]): Worker => ({
        name,
        role: own.map(({ labels }) => roleOf(labels)).find(isPresent) ?? null,
        signals: new Map([...groupBy(own, signalOf)].map(([signal, alike]) => [signal, onceEach(alike)])),
      }),
    );
  });
  return withRoles(workers).sort(
    (a, b) => compareNaturally(b.role ?? "", a.role ?? "") || compareNaturally(a.name, b.name),
  );
}

/** The series of the first of these names that a worker has. */
export function firstOf({ signals }: Worker, names: string[] = []): Series[] {
  return names.map((name) => signals.get(plainName(name))).find(isPresent) ?? [];
}
