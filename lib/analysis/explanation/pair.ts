/** Two runs, and how far apart they may lie by chance. */
import { clamp, intersection } from "es-toolkit";
import type { Cause } from "@/lib/domain/explanation/causes";
import type { Claim, ExplainedRun } from "@/lib/domain/explanation/explanation";
import { ratioInWords } from "@/lib/domain/explanation/words";
import { metricInfo, metricValue } from "@/lib/domain/runs/metrics";
import type { RunSummary } from "@/lib/domain/runs/run";
import { isPresent } from "@/lib/util/collections";
import { formatCompact, formatCount } from "@/lib/util/display";

export interface Sides<Run = ExplainedRun> {
  base: Run;
  head: Run;
}

export interface Pair extends Sides {
  /** Metrics that a history or a release comparison has shown to be worse. */
  regressed: string[];
  /** The relative change in speed that two such runs may show by chance. */
  noise: number;
}

export interface Answer {
  cause: Cause;
  text: string;
}

/** What one rule found. It has a `reason` only where it accounts for the slowdown. */
export interface Finding {
  claims: Claim[];
  reason?: Answer;
}

export interface Move extends Sides<number> {
  /** Head over base. */
  ratio: number;
}

export function moveOf(base: number | null | undefined, head: number | null | undefined): Move | null {
  return isPresent(base) && isPresent(head) ? { base, head, ratio: head === base ? 1 : head / base } : null;
}

/** The first of these metrics that both runs have. */
export function moveIn({ base, head }: Sides<RunSummary>, ...keys: string[]): Move | null {
  const moves = keys.map((key) => moveOf(metricValue(base.metrics, key), metricValue(head.metrics, key)));
  return moves.find(isPresent) ?? null;
}

/** Means add up to a request's whole time, so a median only stands in for one. */
export const centreOf = (sides: Sides<RunSummary>, family: string): Move | null =>
  moveIn(sides, `${family}.mean`, `${family}.p50`);

/** How many times worse the head is: above 1 for a latency that rose, or a throughput that fell. */
export const worsening = (key: string, { ratio }: Move): number =>
  metricInfo(key).better === "higher" ? 1 / ratio : ratio;

/** Whether a change by one ratio makes up this share of a change by another. Ratios multiply, so their logs add. */
export const accountsFor = (part: number, whole: number, share = 0.5): boolean =>
  Math.log(part) >= share * Math.log(whole);

export const amountInWords = (value: number): string =>
  value < 999.5 ? formatCompact(Number(value.toFixed(2))) : formatCount(value);

/** "3.2 s, against 800 ms (4×)" */
export function against({ base, head, ratio }: Move, inWords: (value: number) => string, withChange = true): string {
  const change = withChange && base > 0 && ratio !== 1 ? ` (${ratioInWords(ratio)})` : "";
  return `${inWords(head)}, against ${inWords(base)}${change}`;
}

export const LEAST_NOISE = 0.05;
const MOST_NOISE = 0.25;
/** With fewer earlier runs, the detector's limit is mostly a default. */
const LEAST_HISTORY = 5;
/** A regression is of a level, and the one run before it may have been as slow. */
const LEAST_REGRESSION = 1.01;

/** Few requests or few seconds average little away, unless the requests all went at nearly one pace. */
export function noiseBetween({ base, head }: Sides<RunSummary>): number {
  const amounts = [base, head].flatMap(({ size, metrics }) => [size, metrics.duration]).filter(isPresent);
  const scatters = [base, head].map(({ metrics }) => {
    const family = "tpot.std" in metrics ? "tpot" : "e2e";
    return (metrics[`${family}.std`] ?? Number.POSITIVE_INFINITY) / (metrics[`${family}.mean`] || 1);
  });
  return clamp(Math.min(Math.min(...amounts) ** -0.5, 3 * Math.max(...scatters)), LEAST_NOISE, MOST_NOISE);
}

/** Dynamo's frontend counts a request as waiting all through its prefill. A lone scrape counts from the server's start. */
const MISLEADING: Partial<Record<ExplainedRun["sources"][number]["kind"], string[]>> = {
  frontend: ["server_waiting", "server_running"],
  scrape: ["server_prefill_tokens"],
};

function trusted(run: ExplainedRun): ExplainedRun {
  const dropped = run.sources.flatMap(({ kind, families }) => intersection(MISLEADING[kind] ?? [], families));
  const kept = Object.entries(run.metrics).filter(([key]) => !dropped.includes(key.split(".")[0] ?? key));
  return { ...run, metrics: Object.fromEntries(kept) };
}

export function pairOf(runs: Sides, given: string[]): Pair {
  const sides = { base: trusted(runs.base), head: trusted(runs.head) };
  const judged = sides.head.judgements.filter(({ status, basis }) => status === "regressed" && basis >= LEAST_HISTORY);
  const known = [...given, ...(sides.base.caseId === sides.head.caseId ? judged.map(({ metric }) => metric) : [])];
  const proved = known.flatMap((key) => {
    const move = metricInfo(key).better ? moveIn(sides, key) : null;
    return move && worsening(key, move) > LEAST_REGRESSION ? { key, change: worsening(key, move) - 1 } : [];
  });
  return {
    ...sides,
    regressed: proved.map(({ key }) => key),
    noise: Math.min(noiseBetween(sides), ...proved.map(({ change }) => Math.max(0.02, change / 2))),
  };
}
