/** 500 runs beside 2,000 attachments would list a million files. Such attachments are listed once, with the upload. */
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import type { SharedFiles } from "@/lib/domain/ingest/upload";
import { groupBy } from "@/lib/util/collections";
import { mayBeEvaluation } from "./lost-results";
import { type Point, startsLoad } from "./point";
import { PointTree } from "./point-tree";

/** How many more entries than runs plus files a folder's attachments may make. */
const MOST_REPEATED = 1000;

const isNothing = (told: unknown): boolean => told === undefined || (Array.isArray(told) && told.length === 0);

/** Neither its content nor its name can bear on a verdict. */
const tellsNothing = (file: ReadFile): boolean =>
  file.format === null && Object.values(file.evidence).every(isNothing) && !startsLoad(file) && !mayBeEvaluation(file);

/** Notes on each point the folders whose attachments it will not list. Gives those, and the files left to attach. */
export function setSharedAside(points: Point[], files: ReadFile[]): { shared: SharedFiles[]; others: ReadFile[] } {
  const tree = new PointTree(points);
  const results = new Set(points.flatMap(({ loads }) => loads.map(({ path }) => path)));
  const attachments = files.filter((file) => tellsNothing(file) && !results.has(file.name));
  const shared = [...groupBy(attachments, ({ name }) => tree.scopeOf(name))]
    .filter(([folder, own]) => (tree.within(folder).length - 1) * (own.length - 1) > MOST_REPEATED)
    .map(([folder, own]) => ({ folder, paths: own.map(({ name }) => name) }));
  for (const { folder, paths } of shared)
    for (const point of tree.within(folder))
      point.sharedFiles = [...(point.sharedFiles ?? []), { folder, count: paths.length }];
  const aside = new Set(shared.flatMap(({ paths }) => paths));
  return { shared, others: files.filter(({ name }) => !aside.has(name)) };
}
