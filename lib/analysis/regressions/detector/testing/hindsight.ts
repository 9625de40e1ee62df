/** What a whole history shows afterwards, to hold the detector's answers against. */
import { groupBy } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";
import { caseKey, type Item, type Line, sweepKey } from "./replay";

const NIGHTS = 5;
const LARGE = 0.05;

const dayOf = ({ startedAt }: { startedAt: string }): string => startedAt.slice(0, 10);

export interface Step {
  sweep: string;
  /** The days around it. */
  days: string[];
  loss: number;
}

/** Where a sweep's median case had 5% less throughput in five nights than in the five before. */
export function largeSteps(lines: Line[]): Step[] {
  const sorted = lines.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
  return [...groupBy(sorted, sweepKey)].flatMap(([sweep, own]) => {
    const nights = [...groupBy(own, dayOf)];
    const levels = (from: number): Map<string, number> => {
      const runs = nights.slice(from, from + NIGHTS).flatMap(([, each]) => each);
      const level = (some: Line[]): number => median(some.map(({ metrics }) => metrics.total_throughput ?? Number.NaN));
      return new Map([...groupBy(runs, caseKey)].map(([key, some]) => [key, level(some)]));
    };
    const losses = nights.map((_, at) => {
      if (at < NIGHTS || at + NIGHTS > nights.length) return 0;
      const after = levels(at);
      return median([...levels(at - NIGHTS)].map(([key, level]) => 1 - (after.get(key) ?? Number.NaN) / level)) || 0;
    });
    // The medians show one step at up to five places in a row.
    return losses.flatMap((loss, at) =>
      loss > LARGE && (losses[at - 1] ?? 0) <= LARGE
        ? [{ sweep, days: nights.slice(at - 2, at + NIGHTS).map(([day]) => day), loss }]
        : [],
    );
  });
}

export function isConfirmed({ sweep, days }: Step, items: Item[]): boolean {
  return items.some(({ regressions }) =>
    regressions.some(
      ({ firstBad, metrics }) =>
        sweepKey(firstBad) === sweep &&
        days.includes(dayOf(firstBad)) &&
        metrics.some(({ confirmedIn }) => confirmedIn),
    ),
  );
}
