import { addTo } from "@/lib/util/collections";
import { folderOf, foldersUpFrom, joinPath } from "@/lib/util/paths";
import type { Point } from "./point";
import { TwinFolders } from "./twin-folder";

/** The folder directly under `scope` that holds `path`. */
export function branchOf(path: string, scope: string): string {
  return joinPath(scope, path.slice(scope ? scope.length + 1 : 0).split("/")[0] ?? "");
}

/** An upload's points by folder, so that placing a file costs the same however many runs there are. */
export class PointTree {
  private readonly below = new Map<string, Point[]>();
  private readonly twins = new TwinFolders();

  constructor(private readonly points: Point[]) {
    for (const point of points) this.index(point);
  }

  private index(point: Point): void {
    for (const folder of foldersUpFrom(point.folder)) {
      if (folder && !this.below.has(folder)) this.twins.add(folder);
      addTo(this.below, folder, point);
    }
  }

  /** Adds it to the list that the tree was made from, too. */
  add(point: Point): void {
    this.points.push(point);
    this.index(point);
  }

  /** Those at or below a folder. It is the tree's own list, and the same one each time. */
  within(folder: string): Point[] {
    return this.below.get(folder) ?? [];
  }

  /** The nearest folder, from a file's own upward, with a run in it. A folder of one job's other artifacts stands for it. */
  scopeOf(path: string): string {
    const folder = folderOf(path);
    const nearest = foldersUpFrom(folder).find((each) => this.below.has(each)) ?? "";
    return nearest === folder ? folder : (this.twins.twinOf(branchOf(path, nearest)) ?? nearest);
  }
}
