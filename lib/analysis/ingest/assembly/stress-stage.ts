import { maxBy } from "es-toolkit";
import { type Fields, mergeFields } from "@/lib/domain/runs/fields";
import { parseTestId } from "@/lib/domain/runs/test-id";
import { groupBy } from "@/lib/util/collections";
import { emptyPoint, type Point, recordedRequests, testIdOf } from "./point";

const fieldsOf = (point: Point): Fields => mergeFields(...point.loads.map(({ fields }) => fields));
const sizeOf = (point: Point): number =>
  fieldsOf(point).plannedRequests ?? Math.max(0, ...point.loads.map((load) => recordedRequests(load) ?? 0));

/** The harness sends 128 requests at each sweep point, and twice the concurrency where that is more. */
const isSweepSized = (point: Point): boolean =>
  [128, 2 * Math.max(64, fieldsOf(point).concurrency ?? 0)].includes(sizeOf(point));

/** A lone point is the stage, unless it is the first of a sweep that got no further. */
const beginsSweep = (point: Point, id: string | undefined): boolean =>
  !id?.includes("stress-stage-alone") && fieldsOf(point).concurrency === 8 && isSweepSized(point);

/** The stage runs last. Without times, it is the largest. */
function findStage(points: Point[]): Point | undefined {
  const odd = points.filter((point) => !isSweepSized(point));
  if (odd.length === 1) return odd[0];
  const clocks: ((point: Point) => number | undefined)[] = [
    (point) => point.loads.find((load) => load.localStart)?.localStart,
    (point) => Date.parse(fieldsOf(point).startedAt ?? "") || undefined,
  ];
  const clock = clocks.find((read) => new Set(points.flatMap((point) => read(point) ?? [])).size > 1);
  if (!clock && odd.length === 0) return undefined;
  const last = maxBy(points, (point) => (clock ? (clock(point) ?? 0) : sizeOf(point)));
  const endsTheSweep = last === maxBy(points, (point) => fieldsOf(point).concurrency ?? 0) && odd.length === 0;
  return endsTheSweep ? undefined : last;
}

/**
 * In a single-server stress test the sweep points are perf runs and the stage is the stress run. Where the sweep
 * ended with no stage, an empty stress run stands for it, so that the test cannot look complete.
 */
export function markStressStages(points: Point[], posted: Fields): Point[] {
  const missingStages: Point[] = [];
  for (const [id, ofTest] of groupBy(
    points.filter((point) => !point.line),
    (point) => testIdOf(point, posted),
  )) {
    if (parseTestId(id).workflow !== "single-server") continue;
    const loaded = ofTest.filter((point) => point.loads.length > 0);
    const stage = loaded.length > 1 ? findStage(loaded) : loaded.find((point) => !beginsSweep(point, id));
    for (const point of ofTest) point.part = point === stage || point.loads.length === 0 ? "stage" : "sweep-point";
    const [first] = loaded;
    if (!first || ofTest.some((point) => point.part === "stage")) continue;
    const files = first.files.filter((file) => loaded.every((point) => point.files.includes(file)));
    const { slot, folder, test, sharedFiles } = first;
    missingStages.push({ ...emptyPoint(`${slot}#stage`, folder), files, sharedFiles, test, part: "stage" });
  }
  return [...points, ...missingStages];
}
