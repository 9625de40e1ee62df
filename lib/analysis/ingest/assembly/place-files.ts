import { uniq } from "es-toolkit";
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import { baseName, depthOf, folderOf, foldersUpFrom, isWithin, joinPath } from "@/lib/util/paths";
import { namesLoadPoint } from "./folder-name";
import { logOwners } from "./own-logs";
import { emptyPoint, loadModelOf, type Point, startsLoad } from "./point";
import { twinOf } from "./twin-folder";

const within = (points: Point[], folder: string): Point[] => points.filter((point) => isWithin(point.folder, folder));

/** The nearest folder, from a file's own upward, with a run in it. A folder of one job's other artifacts stands for it. */
function scopeOf(file: ReadFile, points: Point[]): string {
  const folder = folderOf(file.name);
  const nearest = foldersUpFrom(folder).find((each) => points.some((point) => isWithin(point.folder, each))) ?? "";
  if (nearest === folder) return folder;
  const branches = within(points, nearest).flatMap((point) =>
    point.folder === nearest ? [] : branchOf(point.folder, nearest),
  );
  return twinOf(branchOf(file.name, nearest), uniq(branches)) ?? nearest;
}

/** The folder directly under `scope` that holds `path`. */
function branchOf(path: string, scope: string): string {
  return joinPath(scope, path.slice(scope ? scope.length + 1 : 0).split("/")[0] ?? "");
}

function tellsOfRun(file: ReadFile): boolean {
  const { tests, damage, log } = file.evidence;
  return Boolean(tests?.length || damage || (log && log.source !== "other")) || startsLoad(file);
}

const scoredModels = ({ evidence }: ReadFile): string[] =>
  (evidence.scoreSets ?? []).flatMap(({ fields }) => (fields.model ? [modelKey(fields.model)] : []));

/** A folder with the scores of a model that no load near it was sent to is an evaluation by itself. */
function otherModelsFolder(file: ReadFile, points: Point[]): string | null {
  const [scope, models] = [scopeOf(file, points), scoredModels(file)];
  const loaded = within(points, scope).filter((point) => point.loads.length > 0);
  const isOther = (point: Point): boolean => {
    const served = loadModelOf(point);
    return served !== undefined && point.folder !== scope && !models.includes(served);
  };
  const apart =
    models.length > 0 &&
    scope !== folderOf(file.name) &&
    isWithin(file.name, scope) &&
    loaded.length > 0 &&
    loaded.every(isOther);
  return apart ? branchOf(file.name, scope) : null;
}

/** Above the loads of several models, scores belong to those of their own. */
function ofScoredModel(file: ReadFile, points: Point[]): Point[] {
  const models = file.evidence.log && file.evidence.log.source !== "client" ? [] : scoredModels(file);
  const own = points.filter((point) => models.includes(loadModelOf(point) ?? ""));
  const isUnnamed = (point: Point): boolean => point.loads.length > 0 && !loadModelOf(point);
  return own.length > 0 ? points.filter((point) => own.includes(point) || isUnnamed(point)) : points;
}

/**
 * A folder of logs beside a run belongs to that run. But one that is named like a load point, or that holds the same
 * files as a run's own folder, is what is left of another run that crashed.
 */
function crashedRunFolder(file: ReadFile, points: Point[], files: ReadFile[]): string | null {
  const scope = scopeOf(file, points);
  if (scope === folderOf(file.name) || !isWithin(file.name, scope) || points.length === 0) return null;
  const branch = branchOf(file.name, scope);
  const siblings = uniq(
    within(points, scope)
      .filter((point) => point.folder !== scope)
      .map((point) => branchOf(point.folder, scope)),
  );
  const inside = file.name.slice(branch.length);
  const mirrors =
    !file.evidence.log?.role || baseName(file.name) !== "server.log"
      ? siblings.some((sibling) => files.some((other) => other.name === sibling + inside))
      : false;
  return namesLoadPoint(baseName(branch)) || mirrors ? branch : null;
}

/** Adds a point for each folder that is a run though it has no load. */
export function addLoadlessPoints(points: Point[], files: ReadFile[], posted: Fields): void {
  const anchor = (folder: string, lostLoadPoint = false): void => {
    if (within(points, folder).length === 0) points.push({ ...emptyPoint(`${folder}/`, folder), lostLoadPoint });
  };
  const foldersOf = (has: (file: ReadFile) => unknown): string[] =>
    uniq(files.filter(has).map((file) => folderOf(file.name))).sort((a, b) => depthOf(b) - depthOf(a));
  const reports = foldersOf(({ evidence }) => evidence.tests?.some((test) => test.reported));
  const anchors = points.length === 0 && reports.length > 1 ? reports : [];
  for (const folder of foldersOf(
    (file) => file.evidence.manifest || file.evidence.trial || anchors.includes(folderOf(file.name)),
  ))
    anchor(folder);
  for (const file of files.filter(tellsOfRun)) {
    const folder = crashedRunFolder(file, points, files);
    if (folder !== null) anchor(folder, namesLoadPoint(baseName(folder)));
  }
  // A model given by name says that the whole upload is of one, whatever each tool calls it.
  const oneModel = posted.model || files.some(({ evidence }) => evidence.manifest?.fields.model);
  for (const file of oneModel ? [] : files.filter(({ evidence }) => evidence.scoreSets?.length)) {
    const folder = otherModelsFolder(file, points);
    if (folder !== null) anchor(folder);
  }
  anchor("");
}

/** A `run.json`'s own metrics and counts are of the one run below it, or else a run of their own. */
export function addManifestLoads(points: Point[], files: ReadFile[]): void {
  for (const { name, evidence } of files) {
    if (!evidence.manifest?.load) continue;
    const load = { ...evidence.manifest.load, path: name };
    const below = within(points, folderOf(name));
    const [only] = below;
    if (only && below.length === 1 && only.loads[0]?.tool !== "manifest") only.loads.unshift(load);
    else points.push({ ...emptyPoint(`${name}#1`, folderOf(name)), loads: [load] });
  }
}

/** A file belongs to each run at or below its folder. A result file belongs only to the runs that it describes. */
export function attachFiles(points: Point[], files: ReadFile[]): void {
  const ownersOf = logOwners(files);
  for (const file of files) {
    const { loads, log, tests, scoreSets, trial, manifest } = file.evidence;
    const described = points.filter((point) => point.loads.some((load) => load.path === file.name));
    const sharesMore = Boolean(
      (log?.state === "read" && log.source !== "client") || tests?.length || scoreSets?.length || trial,
    );
    const scope = manifest ? folderOf(file.name) : scopeOf(file, points);
    const beside =
      manifest?.load && described.length > 0
        ? within(points, scope).filter((point) => point.loads[0]?.tool !== "manifest" || point.folder !== scope)
        : ownersOf(file, ofScoredModel(file, within(points, scope)));
    const isResult = loads?.length || described.some((point) => point.loads.some(({ incomplete }) => incomplete));
    const owners = isResult && described.length > 0 && !sharesMore ? described : uniq([...described, ...beside]);
    for (const point of owners) point.files.push(file);
  }
}
