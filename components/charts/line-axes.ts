import { range } from "es-toolkit";
import { formatDuration, formatLimit, formatMeasure } from "@/lib/util/display";
import { scaleFor } from "./scales";
import type { LineAxis } from "./tracks";

/** From zero. `most` fixes its top, and otherwise it reaches `include` too. */
export function amountAxis(unit: string, { most, include = [] }: { most?: number; include?: number[] } = {}): LineAxis {
  return {
    format: (value) => (unit === "%" ? formatMeasure(value / 100, "fraction") : formatMeasure(value, unit)),
    scale: (values, room) =>
      most
        ? { domain: [0, most], ticks: [0, most / 2, most], format: String }
        : scaleFor("linear", [0, ...values, ...include, ...(values.some(Boolean) ? [] : [0.98])], room),
  };
}

/** A far tail would flatten the rest of a distribution, so a wide range is logarithmic. */
export function isWide(values: number[]): boolean {
  const positive = values.filter((value) => value > 0);
  return positive.length > 0 && Math.max(...positive) > 20 * Math.min(...positive);
}

/** Each tick has its unit. */
export function latencyAxis(log: boolean, include: number[] = []): LineAxis {
  return {
    log,
    format: (value) => formatMeasure(value, "ms"),
    scale(values, room) {
      const scale = scaleFor(log ? "log" : "linear", [...values, ...include], room);
      const inSeconds = (value: number): boolean => (log ? value >= 1000 : scale.domain[1] >= 2000);
      return { ...scale, format: (ms) => (inSeconds(ms) ? `${formatLimit(ms / 1000)} s` : `${formatLimit(ms)} ms`) };
    },
  };
}

const STEPS = [0.01, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400];

/** Seconds since the load began, up to `end` or the last value. */
export function elapsedAxis(end = 0, title?: string): LineAxis {
  return {
    title,
    format: formatDuration,
    scale(values, room) {
      const last = values.reduce((most, value) => Math.max(most, value), end) || 1;
      const step = STEPS.find((each) => last / each <= room) ?? last;
      return {
        domain: [0, last],
        ticks: range(Math.floor(last / step) + 1).map((at) => at * step),
        format: formatDuration,
      };
    },
  };
}
