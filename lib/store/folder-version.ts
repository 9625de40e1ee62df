import fs from "node:fs";
import { Problem } from "@/lib/util/problem";
import { dataPath } from "./data-folder";
import { syncToDisk } from "./sync-to-disk";

/** Raise it when an older release could no longer read the folder: a new artifact form, or a new major PostgreSQL. */
const LAYOUT = 1;
const MARK = "version.json";

function readMark(): { layout?: number; schema?: number } {
  if (!fs.existsSync(dataPath(MARK))) return {};
  try {
    return { ...JSON.parse(fs.readFileSync(dataPath(MARK), "utf8")) };
  } catch {
    throw new Problem(500, `${dataPath(MARK)} cannot be read, so restore it, or delete it if this version wrote it.`);
  }
}

/** The database knows its version too, but opening it to ask would already change its files. */
export function refuseNewerFolder(schema: number): void {
  const mark = readMark();
  if ((mark.layout ?? 0) > LAYOUT || (mark.schema ?? 0) > schema)
    throw new Problem(
      500,
      `The data folder ${dataPath()} was written by a newer Stressboard, so upgrade before opening it.`,
    );
}

export async function markFolder(schema: number): Promise<void> {
  const mark = readMark();
  if (mark.layout === LAYOUT && mark.schema === schema) return;
  const fresh = dataPath(`${MARK}.new`);
  fs.writeFileSync(fresh, `${JSON.stringify({ layout: LAYOUT, schema })}\n`);
  await syncToDisk(fresh);
  fs.renameSync(fresh, dataPath(MARK));
  await syncToDisk(dataPath());
}
