import type { PlotSeries } from "@/components/charts/series";
import type { Exploration } from "@/lib/domain/explore/explore";
import { dimensionOrMetric, isOutcome } from "@/lib/domain/explore/values";
import { valueAt } from "./points";

export type Color = Omit<PlotSeries, "points">;

const PALETTE = 7;

/** Hardware has its own colours. A measure, or a number with many values, goes from blue to orange. */
export function colorsOf({ colors, view, ...found }: Exploration): Color[] {
  const points = [...found.points, ...found.failedPoints];
  const [key = "", ...others] = view.color;
  const isOnly = key !== "" && others.length === 0;
  const isRamp =
    isOnly &&
    points.every((point) => typeof valueAt(point, key) === "number") &&
    (isOutcome(dimensionOrMetric(key)) || new Set(points.map((point) => valueAt(point, key))).size > PALETTE);
  return colors.map((label, at) => {
    const own = { key: String(at), label, hardware: null, look: at };
    if (isOnly && key === "hardware") {
      const hardware = points.find(({ color }) => color === at)?.values.hardware ?? null;
      return { ...own, label: "", hardware: hardware === null ? null : String(hardware), look: undefined };
    }
    const share = Math.round((100 * at) / Math.max(1, colors.length - 1));
    return isRamp
      ? { ...own, look: 0, color: `color-mix(in oklch decreasing hue, var(--series-0), var(--series-1) ${share}%)` }
      : own;
  });
}
