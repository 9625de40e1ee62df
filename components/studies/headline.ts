import { orderBy } from "es-toolkit";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { Study, StudyCurve, StudyWorkload } from "@/lib/domain/studies/study";
import { formatNumber, formatPercent, formatScore } from "@/lib/util/display";

/** The best configuration of a workload, and how far ahead of the next it is. */
export function bestInWords({ metric, x }: Pick<Study, "metric" | "x">, { curves }: StudyWorkload): string | null {
  if (!metric) return null;
  const { label, unit, better } = metricInfo(metric);
  const isLower = better === "lower";
  const bestOf = ({ points }: StudyCurve) => {
    const measured = points.flatMap(({ metrics, values }) => (metrics[metric] ? [{ ...metrics[metric], values }] : []));
    return orderBy(measured, ["median"], [isLower ? "asc" : "desc"])[0];
  };
  const [first, second] = curves;
  const [best, next] = [first && bestOf(first), second && bestOf(second)];
  if (!first || !best) return null;
  const name = /^[A-Z][a-z]/.test(label) ? label[0]?.toLowerCase() + label.slice(1) : label;
  const value = `${unit ? formatNumber(best.median) : formatScore(best.median)} ${unit}`.trim();
  const place =
    x && best.values[x] !== null
      ? ` at ${dimensionOf(x)?.label.replace(/^(?:Concurrency|Request)/, (word) => word.toLowerCase())} ${best.values[x]}`
      : "";
  const extreme = isLower ? "lowest" : "highest";
  if (!second || !next) return `The ${extreme} ${name} is ${value}${place}`;
  const overlaps = best.least <= next.most && next.least <= best.most;
  const ratio = best.median / next.median;
  const gap =
    ratio > 2
      ? `${formatNumber(ratio)}× that of`
      : `${formatPercent(Math.abs(ratio - 1))} ${isLower ? "under" : "over"}`;
  const lead = overlaps || !Number.isFinite(ratio) ? `and ${second.label} overlaps it` : `${gap} ${second.label}`;
  return `${first.label} has the ${extreme} ${name}: ${value}${place}, ${lead}`;
}
