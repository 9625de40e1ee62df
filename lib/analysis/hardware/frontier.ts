import { maxBy, orderBy, sortBy, uniq } from "es-toolkit";
import {
  type AtTarget,
  type Frontier,
  type FrontierAxis,
  type FrontierPoint,
  type FrontierQuery,
  WIDE_GAP,
} from "@/lib/domain/hardware/frontier";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import { deploymentLabel } from "@/lib/domain/runs/case-label";
import { countsFor } from "@/lib/domain/runs/counting";
import { loadToolsNote } from "@/lib/domain/runs/load-tools";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { normaliseHardware } from "@/lib/domain/runs/names";
import type { CaseFields, RunSummary } from "@/lib/domain/runs/run";
import type { HardwareFacts } from "@/lib/domain/settings/settings";
import { groupBy, isPresent } from "@/lib/util/collections";
import { DAY_MS, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

/** A case's latest run, or a study's configuration with the medians of its repeats. */
export type Charted = CaseFields &
  Pick<RunSummary, "id" | "metrics" | "verdict" | "cutDown" | "branch" | "build" | "startedAt" | "loadTool"> & {
    repeats?: number;
  };

/** Of each, a run gives the first that it has. */
const AXIS_METRICS: Record<FrontierAxis, string[]> = {
  user_throughput: ["user_throughput.p50", "user_throughput.mean", "tpot.p50", "tpot.mean"],
  ttft: ["ttft.p50", "ttft.mean"],
  e2e: ["e2e.p50", "e2e.mean"],
};

export const FRONTIER_METRICS = [
  ...Object.values(AXIS_METRICS).flat(),
  ...["output_throughput", "output_throughput_per_gpu", "ttft.p99", "tokens_per_joule"],
];

const isTpot = (metric: string): boolean => metric.startsWith("tpot.");

function xOf(metrics: Metrics, axis: FrontierAxis): number | undefined {
  const metric = AXIS_METRICS[axis].find((each) => metrics[each] !== undefined) ?? "";
  const value = metrics[metric];
  if (!isTpot(metric)) return value;
  return value ? 1000 / value : undefined;
}

/** On whichever of the axis's metrics the most runs have. */
function targetLimitsOf(runs: Charted[], { x: axis, at, maxTtft }: FrontierQuery): Frontier["targetLimits"] {
  const metric = maxBy(AXIS_METRICS[axis], (each) => runs.filter(({ metrics }) => each in metrics).length) ?? "";
  const side = axis === "user_throughput" && !isTpot(metric) ? "min" : "max";
  return {
    ...(at && { [`${side}.${metric}`]: isTpot(metric) ? Number((1000 / at).toPrecision(6)) : at }),
    ...(maxTtft && { "max.ttft.p99": maxTtft }),
  };
}

/** The points that no other beats on both axes, in order of x. `sign` is −1 where a lower x is better. */
export function paretoFront<T extends { x: number; y: number }>(points: T[], sign: 1 | -1): T[] {
  const front: T[] = [];
  for (const point of orderBy(points, ["x", "y"], [sign > 0 ? "desc" : "asc", "desc"]))
    if (point.y > (front.at(-1)?.y ?? Number.NEGATIVE_INFINITY)) front.push(point);
  return sortBy(front, ["x"]);
}

/** Null outside the measured range: there is no extrapolation. */
export function interpolate(front: { x: number; y: number }[], x: number): number | null {
  const [left, right] = [front.findLast((point) => point.x <= x), front.find((point) => point.x >= x)];
  if (!left || !right) return null;
  return left === right ? left.y : left.y + ((right.y - left.y) * (x - left.x)) / (right.x - left.x);
}

/** With no target, every run meets it. */
export function atTarget<Point extends { x: number; y: number }>(
  front: Point[],
  at: number | undefined,
  sign: 1 | -1,
): Pick<AtTarget, "value" | "reach"> & { best: Point | null } {
  const meeting = front.filter(({ x }) => at === undefined || sign * (x - at) >= 0);
  const best = maxBy(meeting, ({ y }) => y) ?? null;
  const value = at === undefined ? null : interpolate(front, at);
  if (!best) return { value, best, reach: "misses" };
  return { value, best, reach: value === null ? "beats" : value > best.y * WIDE_GAP ? "gap" : "between" };
}

function cautionsFor(usable: Charted[], onFront: Charted[], axis: FrontierAxis): string[] {
  const mixed = (["precision", "framework"] as const).flatMap((name) => {
    const values = uniq(onFront.map((run) => run[name] ?? "unstated"));
    return values.length > 1
      ? [`The frontiers mix ${name}s: ${listInWords(values.sort())}. Choose one to compare like with like.`]
      : [];
  });
  const uncounted = usable.filter((run) => run.gpus === null || run.hardware === null).length;
  const unplaced = usable.filter((run) => xOf(run.metrics, axis) === undefined).length;
  return [
    ...mixed,
    ...[loadToolsNote(usable)].filter(isPresent),
    ...(uncounted > 0
      ? [`${plural(uncounted, "case is", "cases are")} left out for lacking hardware or a GPU count.`]
      : []),
    ...(unplaced > 0 && axis !== "e2e"
      ? [`${plural(unplaced, "case was", "cases were")} not streamed, and can be seen only against end-to-end latency.`]
      : []),
  ];
}

/** `latest` is each case's latest runs as of the date, oldest first. Every GPU counts, prefill included. */
export function frontierOf(
  latest: Charted[],
  query: FrontierQuery,
  facts: HardwareFacts[],
  asOf: number,
): Pick<Frontier, "curves" | "relativeTo" | "at" | "targetLimits" | "cautions"> {
  const { x: axis, at, maxTtft } = query;
  const sign = axis === "user_throughput" ? 1 : -1;
  const usable = latest.filter((run) => countsFor("baseline", run) && run.metrics.output_throughput !== undefined);
  const placed = usable.flatMap((run) => {
    const [x, y] = [xOf(run.metrics, axis), run.metrics.output_throughput_per_gpu];
    if (x === undefined || y === undefined || run.hardware === null) return [];
    const { id: runId, concurrency, gpus, verdict, branch, build, startedAt } = run;
    const ageDays = Math.max(0, Math.floor((asOf - Date.parse(startedAt)) / DAY_MS));
    const point: FrontierPoint = {
      runId,
      repeats: run.repeats ?? 1,
      x,
      y,
      concurrency,
      gpus,
      setup: deploymentLabel(run),
      verdict,
      branch,
      build,
      startedAt,
      ageDays,
      tokensPerJoule: run.metrics.tokens_per_joule ?? null,
    };
    return [
      {
        run,
        point,
        hardware: run.hardware,
        allowed: maxTtft === undefined || (run.metrics["ttft.p99"] ?? Number.POSITIVE_INFINITY) <= maxTtft,
      },
    ];
  });
  const curves = [...groupBy(placed, ({ hardware }) => hardware)]
    .sort(([a], [b]) => compareHardware(a, b))
    .map(([hardware, own]) => {
      const points = paretoFront(
        own.filter(({ allowed }) => allowed).map(({ point }) => point),
        sign,
      );
      return { hardware, points, others: own.map(({ point }) => point).filter((point) => !points.includes(point)) };
    });
  const rows = curves.map(({ hardware, points }) => ({ hardware, ...atTarget(points, at, sign) }));
  const base =
    rows.find(({ hardware }) => query.relativeTo && hardware === normaliseHardware(query.relativeTo)) ??
    rows.findLast(({ best }) => best) ??
    rows.at(-1);
  const ratio = (value: number | null | undefined, over: number | null | undefined): number | null =>
    isPresent(value) && over ? value / over : null;
  const onFront = new Set(curves.flatMap(({ points }) => points));
  return {
    curves,
    relativeTo: base?.hardware ?? null,
    at: rows.map((row) => ({
      ...row,
      ratio: ratio(row.value, base?.value),
      bestRatio: ratio(row.best?.y, base?.best?.y),
      costPerMillionTokens: ratio(
        facts.find(({ name }) => name === row.hardware)?.pricePerHour,
        row.best && (row.best.y * 3600) / 1e6,
      ),
    })),
    targetLimits: targetLimitsOf(usable, query),
    cautions: cautionsFor(
      usable,
      placed.filter(({ point }) => onFront.has(point)).map(({ run }) => run),
      axis,
    ),
  };
}
