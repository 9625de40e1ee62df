/** The fewest GPUs of each hardware that serve a rate, in whole replicas of one measured configuration. */
import { partition, sortBy, sumBy, uniq } from "es-toolkit";
import type { Configuration } from "@/lib/analysis/explore/configurations";
import type { Capacity, Sizing } from "@/lib/domain/capacity/capacity";
import type { ExploredRun } from "@/lib/domain/explore/runs";
import { breaches, describeStanding, type MetricLimit } from "@/lib/domain/gates/metric-limits";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import { deploymentLabel, lengthsLabel } from "@/lib/domain/runs/case-label";
import { differencesAmong } from "@/lib/domain/runs/differences";
import { dimensionsIn, valueIn } from "@/lib/domain/runs/dimensions";
import { loadToolsNote } from "@/lib/domain/runs/load-tools";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { modelKey } from "@/lib/domain/runs/names";
import type { HardwareFacts } from "@/lib/domain/settings/settings";
import { groupBy, isPresent } from "@/lib/util/collections";
import { compareToLimit, plural } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { median } from "@/lib/util/statistics";
import { listInWords } from "@/lib/util/text";

export const RATE_MEASURES = dimensionsIn("request_throughput,output_throughput,output_tokens.mean");

export interface Demand {
  requestRate: number;
  limits: MetricLimit[];
}

interface Rated extends Configuration {
  rate: number;
}

/** What it served, and never what it was sent: an overloaded server falls behind its `requestRate`. */
function rateOf({ metrics, osl }: ExploredRun): number | null {
  const [tokens, length] = [metrics.output_throughput, metrics["output_tokens.mean"] ?? osl];
  return metrics.request_throughput ?? (isPresent(tokens) && length ? tokens / length : null);
}

function withRates(configurations: Configuration[]): Rated[] {
  return configurations.flatMap((each) => {
    const rates = each.runs.map(rateOf).filter(isPresent);
    return rates.length > 0 && median(rates) > 0 ? [{ ...each, rate: median(rates) }] : [];
  });
}

/** In floating point 2.1 / 0.3 is a little over 7, and that must not cost an eighth replica. */
export function replicasFor(demand: number, rate: number): number {
  const nearest = Math.round(demand / rate);
  return compareToLimit(nearest * rate, demand) >= 0 ? nearest : nearest + 1;
}

const idsOf = (runs: ExploredRun[]): string[] => runs.map(({ id }) => id);

function settingsOf(run: ExploredRun, rivals: Rated[]): Sizing["settings"] {
  const alike = rivals.map((each) => each.run).filter((each) => deploymentLabel(each) === deploymentLabel(run));
  const own = differencesAmong(alike).differing.filter(({ type }) => type === "mixed");
  return Object.fromEntries(own.map((each) => [each.key, valueIn(run, each)]).filter(([, value]) => value !== null));
}

/** Of those that need as few GPUs, it takes the one with the most to spare. */
function sizingOf(hardware: string, own: Rated[], demand: Demand, price: number | null | undefined): Sizing | null {
  const candidates = own.flatMap((each) => {
    const [replicas, gpusPerReplica] = [replicasFor(demand.requestRate, each.rate), each.run.gpus];
    return each.meets && gpusPerReplica ? [{ ...each, replicas, gpusPerReplica, gpus: replicas * gpusPerReplica }] : [];
  });
  const [best] = sortBy(candidates, ["gpus", ({ rate, replicas }) => -rate * replicas, "replicas"]);
  if (!best) return null;
  const { run, runs, replicas, gpus, gpusPerReplica, measures } = best;
  return {
    hardware,
    runIds: idsOf(runs),
    replicas,
    gpus,
    costPerHour: price ? Number((price * gpus).toPrecision(12)) : null,
    gpusPerReplica,
    ratePerReplica: best.rate,
    rateFromTokens: runs.some(({ metrics }) => !isPresent(metrics.request_throughput)),
    limited: Object.fromEntries(
      demand.limits.flatMap(({ metric }) => (measures[metric] ? [[metric, measures[metric].median]] : [])),
    ),
    deployment: deploymentLabel(run),
    concurrency: run.concurrency,
    settings: settingsOf(run, own),
    startedAt: run.startedAt,
    failedRunIds: idsOf(best.failed),
  };
}

/** Each unmet limit, with its value where that is past it, and null where it is for want of the metric. */
function missesOf({ unmet, measures }: Configuration): { limit: MetricLimit; value: number | null }[] {
  return unmet.map((limit) => {
    const value = measures[limit.metric]?.median;
    return { limit, value: value !== undefined && breaches(value, limit) ? value : null };
  });
}

function whyUnanswered(all: Configuration[], rated: Rated[]): Omit<Capacity["unanswered"][number], "hardware"> {
  if (all.length === 0)
    return {
      reason: "None of its runs counts: each failed, or is invalid, shortened, excluded, a trial or off main.",
      runIds: [],
    };
  const [nearest] = sortBy(rated, [
    (each) => missesOf(each).filter(({ value }) => value === null).length,
    ({ unmet }) => unmet.length,
    (each) =>
      sumBy(
        missesOf(each),
        ({ value, limit: { limit } }) => Math.abs((value ?? limit) - limit) / (Math.abs(limit) || 1),
      ),
  ]);
  if (!nearest)
    return { reason: "No run has a request throughput above 0, or an output throughput and length.", runIds: [] };
  const runIds = idsOf(nearest.runs);
  if (nearest.meets)
    return { reason: "No run that meets the limits has a GPU count. Edit the runs to give gpus.", runIds };
  const misses = missesOf(nearest).map(({ limit, value }) =>
    value === null ? `${metricInfo(limit.metric).label} was not recorded` : describeStanding(value, limit),
  );
  return { reason: `No run is known to meet the limits. In the nearest, ${misses.join("; ")}.`, runIds };
}

/** A request of one length costs a fraction of another's, so the cheapest of several would be a false answer. */
function refuseMixedWorkloads(rated: Rated[]): void {
  const workloads = groupBy(rated, ({ run }) => JSON.stringify([run.model && modelKey(run.model), run.isl, run.osl]));
  if (workloads.size < 2) return;
  const named = [...workloads.values()].flatMap(([first]) =>
    first ? `${first.run.model ?? "no model"} at ${lengthsLabel(first.run) ?? "no set lengths"}` : [],
  );
  throw new Problem(422, `These runs are of ${listInWords(named.sort(), 6)}. Choose one with model, isl and osl.`);
}

/** `seen` is the hardware of every matching run, whether it counts or not. */
export function capacityOf(
  configurations: Configuration[],
  seen: (string | null)[],
  demand: Demand,
  facts: HardwareFacts[],
): Pick<Capacity, "items" | "unanswered" | "warnings"> {
  const rated = withRates(configurations);
  refuseMixedWorkloads(rated);
  const found: Pick<Capacity, "items" | "unanswered"> = { items: [], unanswered: [] };
  for (const hardware of uniq(seen).filter(isPresent).sort(compareHardware)) {
    const isOwn = ({ run }: Configuration): boolean => run.hardware === hardware;
    const price = facts.find(({ name }) => name === hardware)?.pricePerHour;
    const sizing = sizingOf(hardware, rated.filter(isOwn), demand, price);
    if (sizing) found.items.push(sizing);
    else found.unanswered.push({ hardware, ...whyUnanswered(configurations.filter(isOwn), rated.filter(isOwn)) });
  }
  const [sized, unsized] = partition(
    rated.filter(({ meets }) => meets),
    ({ run }) => Boolean(run.gpus && run.hardware),
  );
  const chosen = sized.map(({ run }) => run).filter(({ id }) => found.items.some(({ runIds }) => runIds.includes(id)));
  const precisions = uniq(chosen.map(({ precision }) => precision).filter(isPresent)).sort();
  const warnings = [
    unsized.length > 0 &&
      `${plural(unsized.length, "configuration is", "configurations are")} left out for lacking hardware or a GPU count.`,
    precisions.length > 1 && `These answers mix precisions: ${listInWords(precisions)}.`,
    loadToolsNote(chosen),
  ];
  return { ...found, warnings: warnings.filter((each) => typeof each === "string") };
}
