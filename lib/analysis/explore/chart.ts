/** Gives each configuration its place on a chart: its x and y, colour, panel and curve. */
import { partition, pick, uniq } from "es-toolkit";
import { paretoFront } from "@/lib/analysis/hardware/frontier";
import type { Exploration, Point, View } from "@/lib/domain/explore/explore";
import { nameOfLimit } from "@/lib/domain/explore/limits";
import { betterOf, dimensionOrMetric, isOutcome } from "@/lib/domain/explore/values";
import type { Dimension, Value } from "@/lib/domain/runs/dimensions";
import { groupBy } from "@/lib/util/collections";
import type { Configuration } from "./configurations";
import { crossed, type Factor, factorOf, LOADS } from "./factors";
import { categoriesOf, groupsBy } from "./groups";

type Chart = Pick<Exploration, "points" | "failedPoints" | "along" | "categories" | "colors" | "panels">;

/** A curve runs along x if that is a setting, and along the load if x is measured. */
function alongOf(x: Dimension, factors: Factor[]): Factor | undefined {
  return isOutcome(x)
    ? factors.findLast(({ key }) => LOADS.includes(key))
    : factors.find((each) =>
        [each.key, ...each.with].some((key) => dimensionOrMetric(key).path.join() === x.path.join()),
      );
}

function markFrontiers(points: Point[], { x, better }: View): void {
  const across = betterOf(dimensionOrMetric(x));
  if (!across || !better) return;
  for (const panel of groupBy(points, (point) => point.panel).values()) {
    const placed = panel.flatMap((point) =>
      point.meets && typeof point.x === "number" && typeof point.y === "number"
        ? [{ point, x: point.x, y: better === "lower" ? -point.y : point.y }]
        : [],
    );
    for (const { point } of paretoFront(placed, across === "lower" ? -1 : 1)) point.onFrontier = true;
  }
}

/** The points are in the order of `counted`, which `factors` are of. */
export function chartOf(
  counted: Configuration[],
  failures: Configuration[],
  factors: Factor[],
  view: View,
  by: string[],
): Chart {
  const keys = uniq([...factors.map(({ key }) => key), view.x, view.y, ...view.color, ...view.facet, ...by]);
  const [outcomes, settings] = partition(keys.map(dimensionOrMetric), isOutcome);
  // A crash has no numbers to draw, and must not add a panel or a colour.
  const all = [...counted, ...failures.filter(({ measures }) => outcomes.every(({ key }) => measures[key]))];
  const runs = all.map(({ run }) => run);
  const columns = settings.map((each) => factorOf(each, runs));
  const values = all.map((_, at) =>
    Object.fromEntries(columns.map(({ key, levels, codes }) => [key, levels[codes[at] ?? 0] ?? null])),
  );
  const rows = all.map(({ measures }, at) => {
    const row: Record<string, Value> = { ...values[at] };
    for (const { key } of outcomes) row[key] = measures[key]?.median ?? null;
    return row;
  });
  const [colors, panels] = [groupsBy(view.color, rows), groupsBy(view.facet, rows)];
  const along = alongOf(dimensionOrMetric(view.x), factors);
  const curves = crossed(
    counted.length,
    factors.filter((each) => each !== along),
  );
  const points = all.map(
    (each, at): Point => ({
      runIds: each.runs.map(({ id }) => id),
      source: each.run.source,
      x: rows[at]?.[view.x] ?? null,
      y: rows[at]?.[view.y] ?? null,
      group: pick(rows[at] ?? {}, by),
      meets: each.meets,
      unmet: each.unmet.map(nameOfLimit),
      values: values[at] ?? {},
      measures: each.measures,
      failed: each.failed.length,
      color: colors.places[at] ?? 0,
      panel: panels.places[at] ?? 0,
      curve: curves.codes[at] ?? -1,
      leads: false,
      onFrontier: false,
    }),
  );
  markFrontiers(points, view);
  const categoriesFor = (key: string): Value[] | null =>
    categoriesOf(
      key,
      runs.map(({ startedAt }, at) => ({ startedAt, value: rows[at]?.[key] ?? null })),
    );
  return {
    points: points.slice(0, counted.length),
    failedPoints: points.slice(counted.length),
    along: along?.key ?? null,
    categories: { x: categoriesFor(view.x), y: categoriesFor(view.y) },
    colors: colors.names,
    panels: panels.names,
  };
}
