import { maxBy, orderBy, sortBy, uniq } from "es-toolkit";
import type { Frontier, FrontierAxis, FrontierPoint, FrontierQuery } from "@/lib/domain/hardware/frontier";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import type { Workload } from "@/lib/domain/performance/performance";
import { deploymentLabel } from "@/lib/domain/runs/case-label";
import { countsFor } from "@/lib/domain/runs/counting";
import { loadToolsNote } from "@/lib/domain/runs/load-tools";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { normaliseHardware } from "@/lib/domain/runs/names";
import type { RunSummary } from "@/lib/domain/runs/run";
import type { HardwareFacts } from "@/lib/domain/settings/settings";
import { groupBy, isPresent } from "@/lib/util/collections";
import { DAY_MS, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

function xOf(metrics: Metrics, axis: FrontierAxis): number | undefined {
  const typical = (family: string): number | undefined => metrics[`${family}.p50`] ?? metrics[`${family}.mean`];
  const tpot = typical("tpot");
  return typical(axis) ?? (axis === "user_throughput" && tpot ? 1000 / tpot : undefined);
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

function cautionsFor(usable: RunSummary[], onFront: RunSummary[], axis: FrontierAxis): string[] {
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
  latest: RunSummary[],
  query: FrontierQuery,
  facts: HardwareFacts[],
  asOf: number,
): Omit<Frontier, keyof Workload | "asOf" | "precisions" | "frameworks"> {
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
  const rows = curves.map(({ hardware, points }) => ({
    hardware,
    value: at === undefined ? null : interpolate(points, at),
    best:
      maxBy(
        points.filter(({ x }) => at === undefined || sign * (x - at) >= 0),
        ({ y }) => y,
      ) ?? null,
  }));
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
    cautions: cautionsFor(
      usable,
      placed.filter(({ point }) => onFront.has(point)).map(({ run }) => run),
      axis,
    ),
  };
}
