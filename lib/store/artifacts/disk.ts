import fs from "node:fs/promises";
import path from "node:path";
import { dataPath } from "@/lib/store/data-folder";
import { syncToDisk } from "@/lib/store/sync-to-disk";
import { errorCode } from "@/lib/util/problem";
import type { Backend } from "./backend";
import { bytesOnDisk } from "./block-file";

const locationOf = (sha256: string): string => dataPath("artifacts", sha256.slice(0, 2), sha256);

function nullIfAbsent(error: unknown): null {
  if (errorCode(error) === "ENOENT") return null;
  throw error;
}

const syncedFolders = new Set<string>();

/** A folder that is already there may be one that a concurrent upload has made and not yet synced. */
async function makeFolder(folder: string): Promise<void> {
  if (!(await fs.mkdir(folder, { recursive: true })) && syncedFolders.has(folder)) return;
  await Promise.all([syncToDisk(dataPath("artifacts")), syncToDisk(dataPath())]);
  syncedFolders.add(folder);
}

export const disk: Backend = {
  async put(sha256, stagedFile) {
    const location = locationOf(sha256);
    await makeFolder(path.dirname(location));
    // Linking a second name takes no room. Where the disk has no links, it is a copy.
    const spare = `${stagedFile}.spare`;
    await fs.link(stagedFile, spare).catch(() => fs.copyFile(stagedFile, spare).then(() => syncToDisk(spare)));
    await fs.rename(stagedFile, location);
    await fs.rename(spare, stagedFile);
    // Renaming one name of a file to another does nothing, as when it is put a second time.
    await fs.rm(spare, { force: true });
    await syncToDisk(path.dirname(location));
  },
  open: (sha256) => bytesOnDisk(locationOf(sha256)).catch(nullIfAbsent),
  drop: (sha256) => fs.rm(locationOf(sha256), { force: true }),
};
