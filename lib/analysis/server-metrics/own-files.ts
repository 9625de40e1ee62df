/** A file that lies beside several loads is attached to them all. Its totals are of one of them at most. */
import { maxBy } from "es-toolkit";
import { fieldsFromFolder } from "@/lib/analysis/ingest/assembly/folder-name";
import type { Point } from "@/lib/analysis/ingest/assembly/point";
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import { groupBy, isPresent } from "@/lib/util/collections";
import { baseName, folderOf, isWithin } from "@/lib/util/paths";

const tellsOfServer = ({ evidence }: ReadFile): boolean =>
  Boolean(evidence.server || evidence.telemetry || evidence.slices || evidence.log?.series.length);

/** How much of a file's name is that of a load's result: `c8_server_metrics.csv` is of `c8.json`. */
function sharedName({ name }: ReadFile, { loads }: Point): number {
  const stems = loads.map(({ path }) => baseName(path).replace(/\.\w+$/, ""));
  const begun = stems.filter(
    (stem) => baseName(name).startsWith(stem) && /[-_.]/.test(baseName(name)[stem.length] ?? ""),
  );
  return Math.max(0, ...begun.map(({ length }) => length));
}

function ownersOf(file: ReadFile, points: Point[]): Point[] {
  const longest = maxBy(points, (point) => sharedName(file, point));
  if (longest && sharedName(file, longest) > 0)
    return points.filter((point) => sharedName(file, point) === sharedName(file, longest));
  // A log that is named for one load may still be a whole sweep's, and its times will tell.
  const named = file.evidence.log
    ? undefined
    : fieldsFromFolder(file.name.replace(/\.\w+$/, "").replaceAll(".", "-")).concurrency;
  return points.filter(({ loads, folder }) => {
    const concurrency = loads.map(({ fields }) => fields.concurrency).find(isPresent);
    const isInside = isWithin(folderOf(file.name), folder) && fieldsFromFolder(folder).concurrency === named;
    return named === undefined || isInside || (concurrency ?? fieldsFromFolder(folder).concurrency ?? named) === named;
  });
}

/** Notes on each point the files of server metrics that are not its own. */
export function markSharedServerFiles(points: Point[]): void {
  const loaded = points.filter(({ loads }) => loads.length > 0);
  const attached = loaded.flatMap((point) => point.files.filter(tellsOfServer).map((file) => ({ file, point })));
  for (const [file, beside] of groupBy(attached, (each) => each.file)) {
    const owners = ownersOf(
      file,
      beside.map(({ point }) => point),
    );
    const inFolder = owners.filter(({ folder }) => folder === folderOf(file.name));
    // AIPerf's own file is of the result beside it, which may pool the phases that are runs below it.
    const [only, ...others] = inFolder.length === 1 && file.evidence.server?.trimmed ? inFolder : owners;
    for (const { point } of beside)
      if (point !== only || others.length > 0)
        point.notOwn = new Map(point.notOwn).set(file.name, owners.includes(point) ? "shared" : "another's");
  }
}
