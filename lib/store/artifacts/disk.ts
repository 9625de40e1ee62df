import fs from "node:fs/promises";
import path from "node:path";
import { dataPath } from "@/lib/store/data-folder";
import { checkFolder, folderFault } from "@/lib/store/disk-room";
import { syncToDisk } from "@/lib/store/sync-to-disk";
import { newId } from "@/lib/util/ids";
import { errorCode } from "@/lib/util/problem";
import type { Backend } from "./backend";
import { bytesOnDisk } from "./block-file";

const locationOf = (sha256: string): string => dataPath("artifacts", sha256.slice(0, 2), sha256);

const shared = globalThis as { stressboardFailedFolder?: string };
const syncedFolders = new Set<string>();

/** A folder that is already there may be one that a concurrent upload has made and not yet synced. */
async function makeFolder(folder: string): Promise<void> {
  if (!(await fs.mkdir(folder, { recursive: true })) && syncedFolders.has(folder)) return;
  await Promise.all([syncToDisk(dataPath("artifacts")), syncToDisk(dataPath())]);
  syncedFolders.add(folder);
}

/** Where the disk has no links, or the artifacts are on another than the staging folder. */
async function copyInto(location: string, stagedFile: string): Promise<void> {
  const copy = `${location}.${newId()}`;
  try {
    await fs.copyFile(stagedFile, copy);
    await syncToDisk(copy);
    await fs.rename(copy, location);
  } finally {
    await fs.rm(copy, { force: true });
  }
}

/** Linking a second name takes no room. Only a rename replaces a file at one stroke, so then the link is made aside. */
function linkInto(location: string, stagedFile: string): Promise<void> {
  return fs.link(stagedFile, location).catch(async () => {
    const spare = `${stagedFile}.${newId()}`;
    await fs.link(stagedFile, spare);
    await fs.rename(spare, location);
  });
}

async function put(sha256: string, stagedFile: string): Promise<void> {
  const location = locationOf(sha256);
  const folder = path.dirname(location);
  try {
    if (!syncedFolders.has(folder)) await makeFolder(folder);
    await linkInto(location, stagedFile).catch(() => makeFolder(folder).then(() => copyInto(location, stagedFile)));
    await syncToDisk(folder);
  } catch (error) {
    shared.stressboardFailedFolder = folder;
    throw folderFault("artifact", error);
  }
}

export const disk: Backend = {
  put,
  open: (sha256) =>
    bytesOnDisk(locationOf(sha256)).catch((error: unknown) => {
      if (errorCode(error) === "ENOENT") return null;
      throw errorCode(error) === "EIO" ? error : folderFault("artifact", error);
    }),
  drop: (sha256) => fs.rm(locationOf(sha256), { force: true }),
  async check() {
    for (const folder of [dataPath("artifacts"), shared.stressboardFailedFolder ?? []].flat())
      await checkFolder("artifact", folder);
  },
};
