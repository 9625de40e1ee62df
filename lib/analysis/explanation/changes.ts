/** What a user of the server would notice. */
import { maxBy, uniq, uniqBy } from "es-toolkit";
import { toleranceOf } from "@/lib/analysis/regressions/detector/tolerances";
import { timeInWords } from "@/lib/domain/explanation/words";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { against, amountInWords, type Move, moveIn, type Pair, worsening } from "./pair";

export interface Change extends Move {
  key: string;
  family: string;
  /** How many times worse it is. */
  worsening: number;
  /** Whether that is beyond chance. */
  isWorse: boolean;
}

const LATENCIES = ["e2e", "ttft", "tpot"];
const THROUGHPUTS = ["output_throughput", "total_throughput", "request_throughput"];
/** Below this, a p99 is just the slowest request. */
const LEAST_REQUESTS_FOR_TAILS = 100;

/** The ratio past which a metric has moved. Waits and tails jump about more than the pace of decoding does. */
export function limitOf(
  key: string,
  { noise, head }: Pick<Pair, "noise"> & { head: { requestRate: number | null } },
): number {
  const { family, stat } = metricInfo(key);
  // At a set rate, throughput follows the random arrivals.
  const times = THROUGHPUTS.includes(family) && head.requestRate ? 3 : family === "ttft" || stat === "p99" ? 2 : 1;
  return 1 + Math.max(times * noise, toleranceOf(key).leastEffect);
}

export function changesIn(pair: Pair): Change[] {
  const first = (keys: string[]): string[] => keys.filter((key) => moveIn(pair, key)).slice(0, 1);
  const hasTails = [pair.base, pair.head].every(({ size }) => size === null || size >= LEAST_REQUESTS_FOR_TAILS);
  const keys = [
    ...LATENCIES.flatMap((family) => first([`${family}.mean`, `${family}.p50`])),
    ...first(THROUGHPUTS),
    ...pair.regressed,
    ...(hasTails ? LATENCIES.map((family) => `${family}.p99`) : []),
  ];
  return uniq(keys).flatMap((key) => {
    const move = moveIn(pair, key);
    if (!move || !(move.base > 0)) return [];
    const times = worsening(key, move);
    const isWorse = pair.regressed.includes(key) || times > limitOf(key, pair);
    return { ...move, key, family: metricInfo(key).family, worsening: times, isWorse };
  });
}

export const isThroughput = ({ family }: Change): boolean => family.includes("_throughput");
export const isTail = ({ key }: Change): boolean => /\.p9\d/.test(key);

/** The change that the sweep is searched for: the worst, and a tail only where nothing else is worse. */
export function leadingChange(changes: Change[]): Change | undefined {
  const worse = changes.filter(({ isWorse }) => isWorse);
  const centres = worse.filter((change) => !isTail(change));
  return maxBy(centres.length > 0 ? centres : worse, (change) => change.worsening);
}

export function changeInWords(change: Change): string {
  const { label, unit } = metricInfo(change.key);
  const inWords = unit === "ms" ? timeInWords : (value: number) => `${amountInWords(value)} ${unit}`.trim();
  return `${label} is ${against(change, inWords)}.`;
}

/** One change for each family: one that is worse, or else its centre. */
export function mainChanges(changes: Change[]): Change[] {
  const worseFirst = changes.toSorted((a, b) => Number(b.isWorse) - Number(a.isWorse));
  return uniqBy(worseFirst, (change) => (isThroughput(change) ? "throughput" : change.family));
}
