import fs from "node:fs/promises";

/** Syncs a file's bytes, or a folder's list of names. */
export async function syncToDisk(fileOrFolder: string): Promise<void> {
  const handle = await fs.open(fileOrFolder);
  await handle.sync().finally(() => handle.close());
}
