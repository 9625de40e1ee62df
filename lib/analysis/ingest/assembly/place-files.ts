import { uniq } from "es-toolkit";
import { checkLimit } from "@/lib/domain/api/limits";
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import { addTo } from "@/lib/util/collections";
import { baseName, depthOf, folderOf, foldersUpFrom, isWithin } from "@/lib/util/paths";
import { namesLoadPoint } from "./folder-name";
import { logOwners } from "./own-logs";
import { emptyPoint, loadModelOf, type Point, startsLoad } from "./point";
import { branchOf, PointTree } from "./point-tree";

function tellsOfRun(file: ReadFile): boolean {
  const { tests, damage, log } = file.evidence;
  return Boolean(tests?.length || damage || (log && log.source !== "other")) || startsLoad(file);
}

const scoredModels = ({ evidence }: ReadFile): string[] =>
  (evidence.scoreSets ?? []).flatMap(({ fields }) => (fields.model ? [modelKey(fields.model)] : []));

/** A folder with the scores of a model that no load near it was sent to is an evaluation by itself. */
function otherModelsFolder(file: ReadFile, tree: PointTree): string | null {
  const [scope, models] = [tree.scopeOf(file.name), scoredModels(file)];
  if (models.length === 0 || scope === folderOf(file.name) || !isWithin(file.name, scope)) return null;
  const loaded = tree.within(scope).filter((point) => point.loads.length > 0);
  const isOther = (point: Point): boolean => {
    const served = loadModelOf(point);
    return served !== undefined && point.folder !== scope && !models.includes(served);
  };
  return loaded.length > 0 && loaded.every(isOther) ? branchOf(file.name, scope) : null;
}

/** Above the loads of several models, scores belong to those of their own. */
function ofScoredModel(file: ReadFile, points: Point[]): Point[] {
  const models = file.evidence.log && file.evidence.log.source !== "client" ? [] : scoredModels(file);
  if (models.length === 0) return points;
  const isOwn = (point: Point): boolean => models.includes(loadModelOf(point) ?? "");
  const isUnnamed = (point: Point): boolean => point.loads.length > 0 && !loadModelOf(point);
  return points.some(isOwn) ? points.filter((point) => isOwn(point) || isUnnamed(point)) : points;
}

/** A path with one of its folders left open: `sweep/c8/logs/a.log`, at `sweep/c8`, is `sweep//logs/a.log`. */
const withAnyBranch = (path: string, branch: string): string => `${folderOf(branch)}/${path.slice(branch.length)}`;

/** For each such open path, the folders that have a file there. */
function branchesByFile(files: ReadFile[]): Map<string, string[]> {
  const branches = new Map<string, string[]>();
  for (const { name } of files)
    for (const branch of foldersUpFrom(folderOf(name)).slice(0, -1))
      addTo(branches, withAnyBranch(name, branch), branch);
  return branches;
}

/**
 * A folder of logs beside a run belongs to that run. But one that is named like a load point, or that holds the same
 * files as a run's own folder, is what is left of another run that crashed.
 */
function crashedRunFolder(file: ReadFile, tree: PointTree, branches: Map<string, string[]>): string | null {
  const scope = tree.scopeOf(file.name);
  if (scope === folderOf(file.name) || !isWithin(file.name, scope) || tree.within("").length === 0) return null;
  const branch = branchOf(file.name, scope);
  const mirrors =
    (!file.evidence.log?.role || baseName(file.name) !== "server.log") &&
    branches.get(withAnyBranch(file.name, branch))?.some((sibling) => tree.within(sibling).length > 0);
  return namesLoadPoint(baseName(branch)) || mirrors ? branch : null;
}

/** Adds a point for each folder that is a run though it has no load. */
export function addLoadlessPoints(points: Point[], files: ReadFile[], posted: Fields): void {
  const [tree, branches] = [new PointTree(points), branchesByFile(files)];
  const anchor = (folder: string, lostLoadPoint = false): void => {
    if (tree.within(folder).length === 0) tree.add({ ...emptyPoint(`${folder}/`, folder), lostLoadPoint });
  };
  const foldersOf = (has: (file: ReadFile) => unknown): string[] =>
    uniq(files.filter(has).map((file) => folderOf(file.name))).sort((a, b) => depthOf(b) - depthOf(a));
  const reports = foldersOf(({ evidence }) => evidence.tests?.some((test) => test.reported));
  const anchors = new Set(points.length === 0 && reports.length > 1 ? reports : []);
  for (const folder of foldersOf(
    (file) => file.evidence.manifest || file.evidence.trial || anchors.has(folderOf(file.name)),
  ))
    anchor(folder);
  for (const file of files.filter(tellsOfRun)) {
    const folder = crashedRunFolder(file, tree, branches);
    if (folder !== null) anchor(folder, namesLoadPoint(baseName(folder)));
  }
  // A model given by name says that the whole upload is of one, whatever each tool calls it.
  const oneModel = posted.model || files.some(({ evidence }) => evidence.manifest?.fields.model);
  for (const file of oneModel ? [] : files.filter(({ evidence }) => evidence.scoreSets?.length)) {
    const folder = otherModelsFolder(file, tree);
    if (folder !== null) anchor(folder);
  }
  anchor("");
}

/** A `run.json`'s own metrics and counts are of the one run below it, or else a run of their own. */
export function addManifestLoads(points: Point[], files: ReadFile[]): void {
  const tree = new PointTree(points);
  for (const { name, evidence } of files) {
    if (!evidence.manifest?.load) continue;
    const load = { ...evidence.manifest.load, path: name };
    const below = tree.within(folderOf(name));
    const [only] = below;
    if (only && below.length === 1 && only.loads[0]?.tool !== "manifest") only.loads.unshift(load);
    else tree.add({ ...emptyPoint(`${name}#1`, folderOf(name)), loads: [load] });
  }
}

/** A file belongs to each run at or below its folder. A result file belongs only to the runs that it describes. */
export function attachFiles(points: Point[], files: ReadFile[]): void {
  const [tree, ownersOf, byResult] = [new PointTree(points), logOwners(files), new Map<string, Point[]>()];
  for (const point of points)
    for (const path of uniq(point.loads.map(({ path }) => path))) addTo(byResult, path, point);

  function runsOf(file: ReadFile): Point[] {
    const { loads, log, tests, scoreSets, trial, manifest } = file.evidence;
    const described = byResult.get(file.name) ?? [];
    const sharesMore = Boolean(
      (log?.state === "read" && log.source !== "client") || tests?.length || scoreSets?.length || trial,
    );
    const isResult = loads?.length || described.some((point) => point.loads.some(({ incomplete }) => incomplete));
    if (isResult && described.length > 0 && !sharesMore) return described;
    const scope = manifest ? folderOf(file.name) : tree.scopeOf(file.name);
    const beside =
      manifest?.load && described.length > 0
        ? tree.within(scope).filter((point) => point.loads[0]?.tool !== "manifest" || point.folder !== scope)
        : ownersOf(file, ofScoredModel(file, tree.within(scope)));
    return uniq([...described, ...beside]);
  }

  let uses = 0;
  for (const file of files) {
    const owners = runsOf(file);
    uses += owners.length;
    checkLimit("fileUses", uses);
    for (const point of owners) point.files.push(file);
  }
}
