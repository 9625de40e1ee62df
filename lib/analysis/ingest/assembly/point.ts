import { recordedOf } from "@/lib/analysis/gates/requests";
import type { Load, Manifest, ReadFile, TestResult } from "@/lib/domain/ingest/evidence";
import { type Fields, mergeFields } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { baseName, depthOf, folderOf, isWithin } from "@/lib/util/paths";

export interface SourcedLoad extends Load {
  path: string;
}

/** The parts of an upload that make one run. */
export interface Point {
  slot: string;
  folder: string;
  /** Sources of one load point, most precise first. */
  loads: SourcedLoad[];
  files: ReadFile[];
  sharedFiles?: JudgedRun["sharedFiles"];
  test?: TestResult & { path: string };
  /** A line of a history, which is the whole of its run. */
  line?: Manifest;
  /** Where one folder holds scores of several models, the one that this run is of. */
  onlyModel?: string;
  /** A test with no artifacts of its own. The post's `test` and `outcome` are about some other test. */
  standsApart?: boolean;
  /** The late fields that bear on how its files are joined. Whether the run takes them is settled when it is derived. */
  lateFields?: Pick<Fields, "test" | "outcome" | "plannedRequests">;
  /** Its folder is named for a load point, and holds no load. */
  lostLoadPoint?: boolean;
  /** By name, the files about its server that are not of its load alone. */
  notOwn?: Map<string, "shared" | "another's">;
  part?: "stage" | "sweep-point";
}

export function emptyPoint(slot: string, folder: string): Point {
  return { slot, folder, loads: [], files: [] };
}

/** The pattern in a `run.json` is of the paths below that file. */
function fieldsOfManifest({ name, evidence }: ReadFile): Fields[] {
  const fields = evidence.manifest?.fields;
  if (!fields?.pathPattern) return fields ? [fields] : [];
  return [{ ...fields, pathPattern: "*/".repeat(depthOf(folderOf(name))) + fields.pathPattern.replace(/^\.?\//, "") }];
}

/** The post's fields, then those of each `run.json` from the run's folder upward. */
export function givenFields(point: Point, posted: Fields): Fields {
  const manifests = point.files
    .filter((file) => isWithin(point.folder, folderOf(file.name)))
    .sort((a, b) => depthOf(folderOf(b.name)) - depthOf(folderOf(a.name)))
    .flatMap(fieldsOfManifest);
  const given = mergeFields(posted, point.line?.fields ?? {}, ...manifests, point.lateFields ?? {});
  // Only a plan that is higher than any before it is kept as a late one.
  if (point.lateFields?.plannedRequests) given.plannedRequests = point.lateFields.plannedRequests;
  const { test: _test, outcome: _outcome, ...shared } = given;
  return point.standsApart ? shared : given;
}

export function testIdOf(point: Point, posted: Fields): string | undefined {
  return (
    givenFields(point, posted).test ?? point.test?.test ?? point.loads.find((load) => load.fields.test)?.fields.test
  );
}

/** What AIPerf and EvalScope write before they send a request. */
export function startsLoad({ name, format, isWarmUp }: ReadFile): boolean {
  return !isWarmUp && (format === "aiperf-inputs" || ["aiperf.log", "benchmark_data.db"].includes(baseName(name)));
}

/** The model that a point's load was sent to, as a key. */
export function loadModelOf(point: Point): string | undefined {
  const model = point.loads.find((load) => load.fields.model)?.fields.model;
  return model && modelKey(model);
}

export function recordedRequests({ counts }: Pick<Load, "counts">): number | null {
  return counts && recordedOf(counts);
}
