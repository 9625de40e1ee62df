import { minBy } from "es-toolkit";
import type { Load } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import type { Point, SourcedLoad } from "./point";

const COMPARED = ["e2e.mean", "ttft.mean", "ttft.p50", "tpot.mean"];
/** A row may be rounded to 0.01 ms. Two loads never agree this well in every measure. */
const TOLERANCE = { milliseconds: 0.006, share: 1e-5 };

/** The largest difference in latency, in tolerances. Infinite for loads that cannot be compared. */
function distance(row: Load, other: Load): number {
  if ((other.fields.concurrency ?? row.fields.concurrency) !== row.fields.concurrency) return Number.POSITIVE_INFINITY;
  const gaps = COMPARED.flatMap((key) => {
    const [a, b] = [row.metrics[key], other.metrics[key]];
    return a && b ? [Math.abs(a - b) / Math.max(TOLERANCE.milliseconds, a * TOLERANCE.share)] : [];
  });
  return gaps.length > 0 ? Math.max(...gaps) : Number.POSITIVE_INFINITY;
}

/** What follows an `@` in a variant only keeps the rows of one file apart. */
const deploymentOf = ({ model, hardware, framework, precision, topology, variant = "", isl, osl }: Fields): string =>
  [model, hardware, framework, precision, topology, variant.split("@")[0], isl, osl].join();

/** The load that a row of an aggregate was made from, wherever its files lie, or the same row in another aggregate. */
export function pointOfRow(row: SourcedLoad, points: Point[]): Point | undefined {
  const deployment = deploymentOf(row.fields);
  const isOpen = ({ loads }: Point): boolean =>
    loads.every(
      ({ path, source, fields }) =>
        source !== "aggregate" || (path !== row.path && deploymentOf(fields) === deployment),
    );
  const gapTo = ({ loads }: Point): number => Math.min(...loads.map((load) => distance(row, load)));
  const nearest = minBy(points.filter(isOpen), gapTo);
  return nearest && gapTo(nearest) <= 1 ? nearest : undefined;
}
