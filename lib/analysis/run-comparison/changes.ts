import { changeOf, statusOf } from "@/lib/analysis/regressions/detector/margin";
import type { Changes } from "@/lib/domain/run-comparison/run-comparison";
import { countsFor } from "@/lib/domain/runs/counting";
import type { Better } from "@/lib/domain/runs/metrics";
import type { Subject } from "./subject";

export interface Measure {
  /** In the order of the runs. */
  values: (number | null)[];
  better: Better | null;
  /** With no limit, a smaller change than this is not given a direction. */
  leastEffect: number;
  /** Asked only of a run that has the value, as the reference does. */
  limitOf(run: Subject, at: number): number | null;
}

/** Each run's value against the first's. */
export function changesIn(runs: Subject[], { values, better, leastEffect, limitOf }: Measure): Changes {
  const [base = null] = values;
  const each = runs.map((run, at) => {
    const value = values[at] ?? null;
    if (value === null || base === null) return { change: null, limit: null, status: null };
    const change = changeOf(value, base);
    if (at === 0 || !better) return { change, limit: null, status: null };
    const limit = limitOf(run, at);
    // Any move away from zero is beyond every limit.
    const found = statusOf(change ?? (value - base) / Math.abs(base), limit ?? leastEffect, better);
    // The requests that finish on a broken server are often its quickest.
    const isBelieved = countsFor("numbers", run);
    const statuses = {
      regressed: "worse",
      improved: isBelieved ? "better" : null,
      steady: isBelieved && limit !== null ? "within-noise" : null,
    } as const;
    return { change, limit, status: statuses[found] };
  });
  return {
    values,
    changes: each.map(({ change }) => change),
    limits: each.map(({ limit }) => limit),
    statuses: each.map(({ status }) => status),
  };
}
