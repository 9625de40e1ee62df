/** Every metric of an export under its engine's own name, for the run's page. */
import { mapValues } from "es-toolkit";
import { maskValue } from "@/lib/domain/secrets";
import { isCumulative, type Series } from "@/lib/domain/server-metrics/series";
import type { RawMetric, ServerMetrics } from "@/lib/domain/server-metrics/server-metrics";
import { groupBy, known } from "@/lib/util/collections";
import { clip, compareNaturally } from "@/lib/util/text";
import { pooled } from "./pool";

const MOST_METRICS = 1000;
const MOST_SERIES_EACH = 200;
const MOST_SERIES = 10_000;

function valuesOf({ name, type, totals = {}, latest }: Series): Record<string, number | undefined> {
  const { total, count, stats: { mean, min, p50, p99, max } = {} } = totals;
  if (name.endsWith("_info")) return {};
  if (!isCumulative(type)) return totals.stats ? { mean, min, p50, p99, max } : { last: latest?.[0] };
  if (type === "counter") return { increase: total };
  const estimated = pooled([totals]);
  return { count, mean: estimated.mean, p50: estimated.p50, p99: estimated.p99 };
}

export function rawMetrics(series: Series[]): Pick<ServerMetrics, "raw" | "rawOmitted"> {
  const all = [...groupBy(series, ({ name }) => name)].sort(([a], [b]) => compareNaturally(a, b));
  const listed = all.slice(0, MOST_METRICS);
  const most =
    series.length > MOST_SERIES
      ? Math.min(MOST_SERIES_EACH, Math.floor(MOST_SERIES / listed.length))
      : MOST_SERIES_EACH;
  const severalEndpoints = series.some(({ endpoint }) => endpoint !== series[0]?.endpoint);
  const raw = listed.map(
    ([name, own]): RawMetric => ({
      name: clip(name, 200),
      type: own[0]?.type ?? "untyped",
      help: maskValue("help", clip(own[0]?.help ?? "", 300)),
      series: own.slice(0, most).map((each) => ({
        // Parquet is compressed, so its text was not masked on the way in.
        labels: mapValues({ ...(severalEndpoints && { address: each.endpoint }), ...each.labels }, (value, key) =>
          maskValue(String(key), value ?? ""),
        ),
        values: Object.fromEntries(
          Object.entries(known(valuesOf(each))).flatMap(([key, value]) =>
            Number.isFinite(value) ? [[key, Number(value?.toPrecision(12))]] : [],
          ),
        ),
      })),
      omitted: Math.max(0, own.length - most),
    }),
  );
  return { raw, rawOmitted: all.length - listed.length };
}
