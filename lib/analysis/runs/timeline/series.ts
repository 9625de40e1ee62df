/** The server's own account of the load, for each worker, on the timeline's buckets. */
import { sum } from "es-toolkit";
import { byGpu } from "@/lib/analysis/server-metrics/gpus";
import { isIdleFigure, sidesOf } from "@/lib/analysis/server-metrics/measure";
import { firstOf, type Worker } from "@/lib/analysis/server-metrics/workers";
import { SERIES_NAMES, type SeriesName } from "@/lib/domain/runs/series-names";
import type { Timeline, WorkerSeries } from "@/lib/domain/runs/timeline";
import { joinLines } from "@/lib/domain/runs/timeline-series";
import type { Series } from "@/lib/domain/server-metrics/series";
import { COUNTERS, GAUGES, GPU_POWER, GPU_USE, RATIOS } from "@/lib/domain/server-metrics/vocabulary";
import { isPresent } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";
import { type Axis, rounded } from "./requests";

type Line = WorkerSeries["values"];

const MOST_WORKERS = 16;
const FAMILIES: Partial<Record<SeriesName, string>> = {
  waiting: "server_waiting",
  running: "server_running",
  kvUse: "server_kv_use",
  prefixHitRate: "prefix_cache_hit_rate",
  preemptions: "server_preemptions",
  acceptLength: "speculation_accept_length",
};
const GPU_NAMES: Partial<Record<SeriesName, string>> = { gpuPower: GPU_POWER, gpuUse: GPU_USE };

/** Calls back with each bucket that a stretch of time overlaps, and with how much of the stretch is in it. */
function overBuckets(axis: Axis, from: number, to: number, visit: (slot: number, share: number) => void): void {
  const [first, last] = [(from - axis.from) / axis.step, (to - axis.from) / axis.step];
  for (let slot = Math.max(0, Math.floor(first)); slot < axis.size && slot <= last; slot++) {
    const share = last > first ? (Math.min(last, slot + 1) - Math.max(first, slot)) / (last - first) : 1;
    if (share > 0) visit(slot, share);
  }
}

const blank = ({ size }: Axis): Line => Array.from({ length: size }, () => null);

/** A gauge's mean in each bucket. A sample holds until the next, unless scrapes were missed. */
function levelLine(series: Series, axis: Axis): Line {
  const levels = series.levels ?? [];
  const longest = 3 * median(levels.slice(1).map(([from], at) => from - (levels[at]?.[0] ?? from)));
  const [sums, times] = [blank(axis), blank(axis)];
  levels.forEach(([from, to, weight, weightedSum], at) => {
    const next = levels[at + 1]?.[0] ?? to;
    const until = next - from <= longest ? Math.max(next, to) : to;
    overBuckets(axis, from, until, (slot, share) => {
      const time = share * Math.max(1, until - from);
      sums[slot] = (sums[slot] ?? 0) + (time * weightedSum) / weight;
      times[slot] = (times[slot] ?? 0) + time;
    });
  });
  return sums.map((total, slot) => (total === null ? null : total / (times[slot] ?? 1)));
}

function increaseLine(series: Series[], axis: Axis): Line {
  const line = blank(axis);
  for (const [from, to, increase = 0] of series.flatMap(({ increases = [] }) => increases))
    overBuckets(axis, from, to, (slot, share) => {
      line[slot] = (line[slot] ?? 0) + share * increase;
    });
  return line;
}

function lineOf(name: SeriesName, worker: Worker, peers: Worker[], axis: Axis): Line {
  const family = FAMILIES[name] ?? "";
  const levelsOf = (names: string[] | undefined): Line =>
    joinLines(
      name,
      firstOf(worker, names).map((each) => levelLine(each, axis)),
    );
  if (GAUGES[family]) return levelsOf(GAUGES[family].names);
  if (COUNTERS[family]) return increaseLine(firstOf(worker, COUNTERS[family]), axis);
  const sides = sidesOf(family, worker, peers);
  if (!sides && peers.some((peer) => sidesOf(family, peer, peers))) return [];
  if (!sides)
    return levelsOf(RATIOS[family]?.gauges).map((value) =>
      value === null || isIdleFigure(family, value) ? null : value,
    );
  const above = increaseLine(sides.of, axis);
  return increaseLine(sides.over, axis).map((below, slot) =>
    below ? (RATIOS[family]?.plus ?? 0) + (above[slot] ?? 0) / below : null,
  );
}

interface SeriesInput {
  /** Sets of workers, the most trusted first. Each name is drawn from the first that has it. */
  sources: Worker[][];
  gpus: Series[];
}

export function allSeries({ sources, gpus }: SeriesInput, axis: Axis): WorkerSeries[] {
  return SERIES_NAMES.flatMap((name) => {
    const ofGpus = byGpu(gpus).flatMap(([worker, own]) =>
      own
        .filter((each) => each.name === GPU_NAMES[name])
        .map((each) => ({ name, worker, values: levelLine(each, axis) })),
    );
    const ofWorkers = sources.map((workers) =>
      workers.map((worker) => ({ name, worker: worker.name, values: lineOf(name, worker, workers, axis) })),
    );
    const drawn = [ofGpus, ...ofWorkers].map((lines) => lines.filter(({ values }) => values.some(isPresent)));
    return drawn.find(({ length }) => length > 0) ?? [];
  });
}

const roundedLine = (values: Line): Line => values.map((value) => (value === null ? null : rounded(value)));

/** A chart has room for some workers. Those that stand out are among them, and then the busiest. */
export function shownSeries(
  all: WorkerSeries[],
  notable: string[],
): Pick<Timeline, "series" | "totals" | "seriesNote"> {
  const byName = SERIES_NAMES.map((name) => ({ name, lines: all.filter((each) => each.name === name) }));
  const cut = byName.filter(({ lines }) => lines.length > MOST_WORKERS);
  const rank = ({ worker, values }: WorkerSeries): number =>
    notable.includes(worker) ? Number.MAX_VALUE : sum(values.filter(isPresent));
  const kept = new Set(
    byName.flatMap(({ lines }) => lines.toSorted((a, b) => rank(b) - rank(a)).slice(0, MOST_WORKERS)),
  );
  const series = all.filter((each) => kept.has(each)).map((each) => ({ ...each, values: roundedLine(each.values) }));
  if (cut.length === 0) return { series };
  return {
    series,
    totals: cut.map(({ name, lines }) => ({
      name,
      values: roundedLine(
        joinLines(
          name,
          lines.map(({ values }) => values),
        ),
      ),
    })),
    seriesNote: `A chart shows ${MOST_WORKERS} of up to ${Math.max(...cut.map(({ lines }) => lines.length))} workers or GPUs: those that stand out, and the busiest.`,
  };
}
