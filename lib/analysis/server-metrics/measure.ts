/** Our metrics from workers' series, by the vocabulary. Given one worker, it gives that worker's. */
import { meanBy, sumBy } from "es-toolkit";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Series, Stats } from "@/lib/domain/server-metrics/series";
import { COUNTERS, GAUGES, RATIOS, TIMES } from "@/lib/domain/server-metrics/vocabulary";
import { isPresent } from "@/lib/util/collections";
import { pooled } from "./pool";
import { firstOf, type Worker } from "./workers";

/** An engine writes −1 for what it does not know, and a fraction past 1 is in some other unit. */
function isPossible([key, value]: [string, number]): boolean {
  return value >= 0 && value < 1e30 && (metricInfo(key).unit !== "fraction" || value <= 1.0001);
}

function ofFamily(family: string, stats: Stats, factor = 1): [string, number][] {
  const entries = Object.entries(stats).map(([stat, value]): [string, number] => [`${family}.${stat}`, value * factor]);
  return entries.every(isPossible) ? entries : [];
}

function joinedGauges(series: Series[], means: "sum" | "max"): Stats {
  const joined: Stats = {};
  for (const [stat, value] of series.flatMap(({ totals }) => Object.entries(totals?.stats ?? {})))
    if (stat !== "last")
      joined[stat] =
        stat === "mean" && means === "sum" ? (joined[stat] ?? 0) + value : Math.max(joined[stat] ?? value, value);
  return joined;
}

const totalOf = (series: Series[]): number => sumBy(series, ({ totals }) => totals?.total ?? Number.NaN);

/** A worker's two sides of a ratio. SGLang shows no counter of hits until the first, so a peer's shows that there is one. */
export function sidesOf(family: string, worker: Worker, peers: Worker[]): { of: Series[]; over: Series[] } | undefined {
  const has = (each: Worker, name: string): boolean => firstOf(each, [name]).length > 0;
  const ratio = RATIOS[family]?.ratios.find(
    ({ of, over }) =>
      over.every((name) => has(worker, name) || name === of) &&
      over.some((name) => has(worker, name)) &&
      peers.some((peer) => has(peer, of)),
  );
  return ratio && { of: firstOf(worker, [ratio.of]), over: ratio.over.flatMap((name) => firstOf(worker, [name])) };
}

/** What the counters and histograms give, and the gauges of queues and caches. */
export function measure(workers: Worker[], peers = workers): Metrics {
  const seriesOf = (names: string[]): Series[] => workers.flatMap((worker) => firstOf(worker, names));
  const entries = [
    ...Object.entries(GAUGES).flatMap(([family, { names, means }]) =>
      ofFamily(family, joinedGauges(seriesOf(names), means)),
    ),
    ...Object.entries(TIMES).flatMap(([family, names]) =>
      ofFamily(family, pooled(seriesOf(names).flatMap(({ totals }) => totals ?? [])), 1000),
    ),
    ...Object.entries(COUNTERS).flatMap(([family, names]): [string, number][] =>
      seriesOf(names).length > 0 ? [[family, totalOf(seriesOf(names))]] : [],
    ),
    ...Object.entries(RATIOS).map(([family, { plus = 0 }]): [string, number] => {
      const sides = workers.map((worker) => sidesOf(family, worker, peers)).filter(isPresent);
      return [family, plus + totalOf(sides.flatMap(({ of }) => of)) / totalOf(sides.flatMap(({ over }) => over))];
    }),
  ];
  return Object.fromEntries(entries.filter(isPossible));
}

/** Until its first speculation, and without any, an engine shows 0. */
export const isIdleFigure = (family: string, value: number): boolean => family.startsWith("speculation") && value === 0;

function figureOf(family: string, { name, totals: { stats = {} } = {} }: Series): number | undefined {
  // vLLM's log has the rate so far, not the rate of the moment.
  if (name === "log:hit_rate") return stats.last;
  const figure = isIdleFigure(family, stats.p5 ?? 1) ? stats.p50 : stats.mean;
  return figure === undefined || isIdleFigure(family, figure) ? undefined : figure;
}

/** Ratios from the engines' own running figures, which weigh a quiet moment like a busy one. */
export function estimate(workers: Worker[]): Metrics {
  const entries = Object.entries(RATIOS).map(([family, { gauges }]): [string, number] => {
    const figures = workers.flatMap((worker) => firstOf(worker, gauges).map((series) => figureOf(family, series)));
    return [family, meanBy(figures.filter(isPresent), (figure) => figure)];
  });
  return Object.fromEntries(entries.filter(isPossible));
}
