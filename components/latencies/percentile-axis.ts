/** An axis on which each further nine (p90, p99, p99.9) takes as much room as the last, so that a tail can be read. */
import { range } from "es-toolkit";
import type { LineAxis } from "@/components/charts/tracks";

/** The maximum is infinitely many nines away, so it stands this far past the last percentile. */
const TO_MAXIMUM = 0.45;

const ninesOf = (percentile: number): number => Number(Math.log10(100 / (100 - percentile)).toFixed(9));

export interface PercentileAxis extends LineAxis {
  placeOf(percentile: number): number;
}

/** For these percentiles, from 0 to 100. */
export function percentileAxis(percentiles: number[]): PercentileAxis {
  const below = percentiles.filter((each) => each < 100);
  const last = Math.max(1, ...below.map(ninesOf));
  const hasMaximum = below.length < percentiles.length;
  const end = hasMaximum ? last + Math.max(TO_MAXIMUM, last / 6) : last;
  const format = (nines: number): string => {
    if (hasMaximum && nines === end) return "max";
    return nines === 0 ? "min" : `p${Number((100 - 100 / 10 ** nines).toFixed(5))}`;
  };
  return {
    placeOf: (percentile) => (percentile < 100 ? ninesOf(percentile) : end),
    format,
    scale(_values, room) {
      const isRoomy = room / end > 1.3;
      const ticks = [
        ...(isRoomy && below.includes(0) ? [0] : []),
        ninesOf(50),
        ...range(1, Math.floor(last) + 1),
        ...(hasMaximum ? [end] : []),
      ];
      return { domain: [0, end], ticks, format };
    },
  };
}
