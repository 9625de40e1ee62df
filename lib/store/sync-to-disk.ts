import { closeSync, fsync, openSync } from "node:fs";
import { promisify } from "node:util";

export const syncDescriptor = promisify(fsync);

/** Syncs a file's bytes, or a folder's list of names. Only the sync waits for the disk, so only it gets another thread. */
export async function syncToDisk(fileOrFolder: string): Promise<void> {
  const descriptor = openSync(fileOrFolder, "r");
  await syncDescriptor(descriptor).finally(() => closeSync(descriptor));
}
