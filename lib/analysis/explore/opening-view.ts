/** The chart that suits whatever varies, for each part of it that the reader has not chosen. */
import { maxBy, minBy, uniq } from "es-toolkit";
import type { Effect, View } from "@/lib/domain/explore/explore";
import type { ExploredRun } from "@/lib/domain/explore/runs";
import { betterOf, dimensionOrMetric, settingIn } from "@/lib/domain/explore/values";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { crossed, type Factor, isNumeric, LOADS } from "./factors";

const THROUGHPUTS = ["output_throughput", "total_throughput", "request_throughput"];
/** Of each, the first that the most runs have is shown. */
const SPEEDS = ["user_throughput.p50", "user_throughput.mean", "tpot.p50", "tpot.mean", "e2e.p50", "e2e.mean"];
const WAITS = ["ttft.p99", "ttft.p50", "ttft.mean"];

/** What is read of every run, so that there is something to choose from. */
export const USUAL_MEASURES = [...THROUGHPUTS, "output_throughput_per_gpu", ...SPEEDS, ...WAITS, SCORE_KEY];

/** Results of other models, lengths or tasks are no rivals. */
const WORKLOAD = ["model", "isl", "osl", "score.task"];
const MOST_COLOURS = 7;
const MOST_OPENING_PANELS = 6;

function commonest(keys: string[], runs: ExploredRun[]): string | undefined {
  const held = keys.map(dimensionOrMetric).map((each) => ({
    key: each.key,
    count: runs.filter((run) => settingIn(run, each) !== null).length,
  }));
  return maxBy(
    held.filter(({ count }) => count > 0),
    ({ count }) => count,
  )?.key;
}

export interface UsualMeasures {
  y: string;
  /** What a user feels, and pays for throughput with. */
  speed?: string;
  wait?: string;
}

export function usualMeasures(runs: ExploredRun[]): UsualMeasures {
  const [speed, wait] = [commonest(SPEEDS, runs), commonest(WAITS, runs)];
  const found = commonest(THROUGHPUTS, runs) ?? speed ?? wait ?? commonest([SCORE_KEY], runs) ?? "output_throughput";
  // More GPUs serve more, which is no finding.
  const sizes = uniq(runs.filter(({ kind }) => kind !== "accuracy").map(({ gpus }) => gpus));
  const isPerGpu = found === "output_throughput" && sizes.length > 1 && sizes.every(Boolean);
  return { y: isPerGpu ? `${found}_per_gpu` : found, speed, wait };
}

/** Against a latency that is throughput, and against anything else a user's speed. */
export function tradeOffFor(y: string, usual: UsualMeasures): string | null {
  const isFelt = /^(?:user_|ttft|tpot|e2e|chunk)/.test(y);
  const x = isFelt ? usual.y : (usual.speed ?? usual.wait);
  return x && x !== y && betterOf(dimensionOrMetric(y)) ? x : null;
}

export const workloadFactors = (factors: Factor[]): Factor[] =>
  factors.filter((each) => [each.key, ...each.with].some((key) => WORKLOAD.includes(key)));

type Chosen = Pick<View, "x" | "color" | "facet">;

interface Scene {
  size: number;
  factors: Factor[];
  effects: Effect[];
  tradeOff: string | null;
}

export function openingView({ size, factors, effects, tradeOff }: Scene, asked: Partial<Chosen>): Chosen {
  const countOf = (some: Factor[]): number => crossed(size, some).count;
  const besides = (some: Factor[], keys: (string | undefined)[]): Factor[] =>
    some.filter((each) => ![each.key, ...each.with].some((key) => keys.includes(key)));
  const free = besides(factors, [asked.x, ...(asked.color ?? []), ...(asked.facet ?? [])]);

  const workloads = workloadFactors(free);
  // A panel for each is of use only if there is something to compare within them.
  const isFaceted = workloads.length > 0 && countOf(workloads) <= Math.min(MOST_OPENING_PANELS, size / 2);
  const facet =
    asked.facet ??
    (isFaceted ? workloads.flatMap((each) => [each.key, ...each.with].filter((key) => WORKLOAD.includes(key))) : []);

  const inPanel = besides(free, facet);
  const load = maxBy(
    inPanel.filter(({ key }) => LOADS.includes(key)),
    ({ count }) => count,
  );
  const longest =
    load ?? maxBy(inPanel.filter(isNumeric), ({ count }) => count) ?? maxBy(inPanel, ({ count }) => count);
  const rest = inPanel.filter((each) => each !== longest);
  // A tuning study has too many settings for one to be the axis, and is read by what it trades.
  const isSweep = countOf(rest) <= MOST_COLOURS && (load !== undefined || rest.length < 2);
  const x = asked.x ?? (isSweep ? undefined : tradeOff) ?? longest?.key ?? tradeOff ?? "concurrency";

  const curves = besides(inPanel, [x, betterOf(dimensionOrMetric(x)) ? load?.key : undefined]);
  const few = curves.filter(({ count }) => count <= MOST_COLOURS);
  const telling =
    few.find(({ key }) => key === "hardware") ??
    minBy(few, ({ key }) => effects.findIndex((each) => each.key === key)) ??
    curves.find(isNumeric);
  const color = countOf(curves) <= MOST_COLOURS ? curves : telling ? [telling] : [];
  return { x, facet, color: asked.color ?? color.map(({ key }) => key) };
}
