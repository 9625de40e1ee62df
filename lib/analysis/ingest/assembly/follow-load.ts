import { type LoadCourse, loadCourse, phaseOf } from "@/lib/analysis/gates/liveness/load-course";
import type { Fields } from "@/lib/domain/runs/fields";
import { folderOf, joinPath } from "@/lib/util/paths";
import { type JoinedLoad, joinLoads } from "./join-loads";
import { withLikelyConcurrency } from "./likely-concurrency";
import { withDetails } from "./load-details";
import { givenFields, type Point, recordedRequests } from "./point";
import { unfinishedEvaluation } from "./unfinished-evaluations";

export interface FollowedLoad {
  load: JoinedLoad;
  course: LoadCourse;
  /** Planned requests with no record. Null where none were planned. */
  missing: number | null;
}

/** A point's load, joined from its files, with how it went. */
export function followLoad(point: Point, posted: Fields): FollowedLoad {
  const files = point.line ? [] : point.files;
  const telemetry = files.find(({ name, evidence }) => evidence.telemetry && point.notOwn?.get(name) !== "another's")
    ?.evidence.telemetry;
  const joined = withLikelyConcurrency(joinLoads(withDetails(point), telemetry), point, posted);
  const isOwn = (name: string): boolean =>
    folderOf(name) === joinPath(point.folder, "logs") || (point.loads.length === 0 && folderOf(name) === point.folder);
  const phase = phaseOf(
    joined,
    files.flatMap(({ name, evidence }) => (isOwn(name) ? (evidence.phases ?? []) : [])),
    [...files.map(({ evidence }) => evidence), point.test?.captured].flatMap((evidence) => evidence?.phases ?? []),
  );
  const given = point.part === "sweep-point" ? undefined : givenFields(point, posted).plannedRequests;
  const planned = given ?? joined.fields.plannedRequests;
  const load = {
    ...joined,
    aborted: joined.aborted || Boolean(phase?.aborted),
    planned: planned ?? null,
    incomplete: joined.incomplete ?? unfinishedEvaluation(files, point.onlyModel),
  };
  // Where only successes are counted, the rest failed.
  const countsFailures = load.counts?.errored !== null || load.counts.unsplit !== undefined;
  const missing =
    planned === undefined ? null : countsFailures ? Math.max(0, planned - (recordedRequests(load) ?? 0)) : 0;
  return { load, course: loadCourse(load, phase, missing), missing };
}
