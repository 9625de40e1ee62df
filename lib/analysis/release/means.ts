/** What a comparison opens with: one geometric mean for each hardware, and the largest wins. */
import { maxBy, meanBy, sortBy } from "es-toolkit";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import type { ComparedCase, ComparedMetric, HardwareMean } from "@/lib/domain/release/comparison";
import { excessOf, THROUGHPUTS } from "@/lib/domain/release/comparison-terms";
import { groupBy } from "@/lib/util/collections";

export const MOST_WINS = 5;

function meanOf(hardware: string | null, cases: ComparedCase[]): HardwareMean[] {
  // A passing retry has numbers, but they do not stand for a case that failed.
  const measured = cases.filter(({ status }) => status !== "failed").flatMap(({ metrics }) => metrics);
  for (const metric of THROUGHPUTS) {
    const changes = measured.flatMap((each) => (each.metric === metric ? (each.change ?? []) : []));
    if (changes.length === 0) continue;
    return [
      {
        hardware,
        metric,
        change: Math.expm1(meanBy(changes, Math.log1p)),
        cases: changes.length,
        leftOut: cases.length - changes.length,
        improved: cases.filter(({ status }) => status === "improved").length,
        regressed: cases.filter(({ status }) => status === "regressed").length,
      },
    ];
  }
  return [];
}

export function meansOf(cases: ComparedCase[]): HardwareMean[] {
  return [...groupBy(cases, ({ hardware }) => hardware)]
    .sort(([a], [b]) => compareHardware(a, b))
    .flatMap(([hardware, own]) => meanOf(hardware, own));
}

const isThroughput = ({ metric }: ComparedMetric): boolean => THROUGHPUTS.includes(metric);

/** The improved cases. Gains in throughput come first, since a latency's can be large and mean little. */
export function winsOf(cases: ComparedCase[]): { of: ComparedCase; gain: ComparedMetric }[] {
  const wins = cases.flatMap((of) => {
    const gains = of.status === "improved" ? of.metrics.filter(({ status }) => status === "improved") : [];
    const gain = gains.find(isThroughput) ?? maxBy(gains, excessOf);
    return gain ? [{ of, gain }] : [];
  });
  return sortBy(wins, [({ gain }) => Number(!isThroughput(gain)), ({ gain }) => -Math.abs(gain.change ?? 0)]);
}
