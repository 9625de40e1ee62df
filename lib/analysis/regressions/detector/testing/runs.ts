import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { DAY_MS } from "@/lib/util/display";

export const THROUGHPUT = "total_throughput";

/** A passing main-branch run on the given night. */
export function nightly(night: number, fields: Partial<HistoryRun> = {}): HistoryRun {
  return {
    id: `run-${night}`,
    position: new Date(night * DAY_MS).toISOString(),
    branchRole: "main",
    verdict: "pass",
    excluded: null,
    experiment: null,
    study: null,
    bisect: null,
    profile: {},
    metrics: {},
    score: null,
    requests: null,
    fullSize: { requests: null, samples: null },
    peerNoise: null,
    ...fields,
  };
}

/** One run a night from night `from`, with these throughputs. */
export function nightlies(values: number[], fields: Partial<HistoryRun> = {}, from = 0): HistoryRun[] {
  return values.map((value, at) => nightly(from + at, { metrics: { [THROUGHPUT]: value }, ...fields }));
}

export function gsm8k(value: number, fields: Partial<NonNullable<HistoryRun["score"]>> = {}): HistoryRun["score"] {
  return {
    task: "gsm8k",
    filter: "flexible-extract",
    metric: "exact_match",
    value,
    stderr: null,
    samples: 1319,
    ...fields,
  };
}

/** A seeded source of values around a level, with log-normal noise. */
export function noisy(seed: number): (count: number, level: number, spread: number) => number[] {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const uniform = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state + 0.5) / 2 ** 32;
  };
  const normal = (): number => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return (count, level, spread) => Array.from({ length: count }, () => level * Math.exp(spread * normal()));
}
