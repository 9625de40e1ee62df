import { omit, partition, uniq } from "es-toolkit";
import { type PlotPoint, type PlotSeries, withUnit } from "@/components/charts/series";
import { runLink } from "@/lib/client/links";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { StudyCurve, StudyPoint } from "@/lib/domain/studies/study";
import { compareNaturally } from "@/lib/util/text";

const MOST_LINES = 10;
const COLOURS = 7;

export type LookedCurve = StudyCurve & Omit<PlotSeries, "points">;

/**
 * Colour goes to hardware where there are several, and otherwise to each curve. `labels` has those of every workload,
 * so that a curve looks the same in each. Past the best few, curves are only pale points.
 */
export function withLooks(curves: StudyCurve[], labels: string[]): LookedCurve[] {
  const byHardware = uniq(curves.flatMap(({ hardware }) => hardware ?? [])).length > 1;
  const drawn = curves.slice(0, MOST_LINES);
  // Where colours must come round again, the lines get one each before the single points do.
  const [lines, dots] = partition(drawn, ({ points }) => points.length > 1);
  const inOrder = (some: StudyCurve[]): string[] => some.map(({ label }) => label).sort(compareNaturally);
  const places = labels.length > COLOURS ? [...inOrder(lines), ...inOrder(dots)] : labels.toSorted(compareNaturally);
  return curves.map((curve, at) => {
    const key = String(at);
    if (at >= drawn.length) return { ...curve, key, look: -1, dim: true };
    const look = places.indexOf(curve.label);
    if (!byHardware) return { ...curve, key, look, line: dots.includes(curve) ? undefined : Number(look >= COLOURS) };
    const alike = drawn.filter(({ hardware }) => hardware === curve.hardware);
    const line = alike.sort((a, b) => compareNaturally(a.label, b.label)).indexOf(curve);
    return { ...curve, key, line };
  });
}

export function axisTitle(key: string): string {
  const { label = key, unit } = dimensionOf(key) ?? {};
  return [label, unit].filter(Boolean).join(" · ");
}

function measureRow(point: StudyPoint, metric: string): [string, string] {
  const { label, unit } = metricInfo(metric);
  return [label, withUnit(point.metrics[metric]?.median, unit)];
}

/** Against the study's own axis, or against another metric if one is given. */
export function studySeries(curves: LookedCurve[], axis: string, metric: string, against?: string): PlotSeries[] {
  const plotted = (point: StudyPoint): PlotPoint[] => {
    const [x, y] = [against ? point.metrics[against]?.median : point.x, point.metrics[metric]];
    const [id = "", ...repeats] = point.runIds;
    if (point.x === null || x === null || x === undefined || !y) return [];
    const rows: [string, string][] = [
      measureRow(point, metric),
      ...(against ? [measureRow(point, against)] : []),
      [dimensionOf(axis)?.label ?? axis, String(point.x)],
    ];
    if (repeats.length > 0)
      rows.push([`${point.runIds.length} repeats`, `${withUnit(y.least, "")} to ${withUnit(y.most, "")}`]);
    const label = against ? String(point.x) : undefined;
    return [{ x, y: y.median, range: [y.least, y.most], id, run: { id }, href: runLink(id), rows, label }];
  };
  const asFailed = (point: PlotPoint): PlotPoint => ({
    ...point,
    mark: "breach",
    run: { id: point.id ?? "", verdict: "fail" },
    rows: [...point.rows, ["Verdict", "Failed"]],
  });
  return curves
    .flatMap(({ failed, ...curve }) => [
      {
        ...curve,
        points: curve.points.flatMap(plotted).map((each) => (curve.dim ? omit(each, ["label", "range"]) : each)),
      },
      { ...curve, key: `${curve.key} failed`, line: undefined, points: failed.flatMap(plotted).map(asFailed) },
    ])
    .filter(({ points }) => points.length > 0)
    .sort((a, b) => Number(!a.dim) - Number(!b.dim));
}
