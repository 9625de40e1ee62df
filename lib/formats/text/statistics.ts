import type { Metrics } from "@/lib/domain/runs/metrics";
import { known } from "@/lib/util/collections";
import { isRecord } from "@/lib/util/text";
import { asNumber } from "./json";

const NAMES = new Map(
  Object.entries({
    mean: "mean",
    min: "min",
    max: "max",
    median: "p50",
    std_dev: "std",
    stddev: "std",
    p001: "p0.1",
    p999: "p99.9",
  }),
);

/** `p99.9`, `p99p9` and `p999` are one percentile, and so are `p05` and `p5`. */
function statisticNamed(name: string): string | undefined {
  const rank = /^p(\d\d?(?:[.p]\d+)?)$/i.exec(name)?.[1];
  return NAMES.get(name) ?? (rank && `p${Number(rank.replace(/p/i, "."))}`);
}

/** A tool's statistics of one measure, under their metric keys. `factor` turns its unit into ours. */
export function statisticsOf(family: string, block: unknown, factor = 1): Metrics {
  if (!isRecord(block)) return {};
  const cells = [block, block.percentiles].filter(isRecord).flatMap((each) => Object.entries(each));
  const metrics: Metrics = {};
  for (const [name, cell] of cells) {
    const [statistic, value] = [statisticNamed(name), asNumber(cell)];
    if (statistic && value !== undefined) metrics[`${family}.${statistic}`] = value * factor;
  }
  // With nothing to measure, as with TTFT when answers are not streamed, tools write zeros. No tokens is a real count.
  return family === "output_tokens" || Object.values(metrics).some(Boolean) ? metrics : {};
}

/** Totals and rates, less those that are not known. */
export function knownMetrics(values: Record<string, number | undefined>): Metrics {
  return known(values) as Metrics;
}
