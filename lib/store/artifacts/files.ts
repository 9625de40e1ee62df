import fs from "node:fs/promises";
import path from "node:path";
import { errorCode, Problem } from "@/lib/domain/problem";
import { dataPath } from "@/lib/store/data-folder";
import { type BlockFile, bytesOnDisk, openBlockFile } from "./block-file";

const locationOf = (sha256: string): string => dataPath("artifacts", sha256.slice(0, 2), sha256);

async function syncFolder(folder: string): Promise<void> {
  const handle = await fs.open(folder);
  await handle.sync().finally(() => handle.close());
}

/** Moves a staged block file into the store. It is on disk, under its final name, when this resolves. */
export async function keepArtifact(sha256: string, stagedFile: string): Promise<void> {
  const location = locationOf(sha256);
  const made = await fs.mkdir(path.dirname(location), { recursive: true });
  await fs.rename(stagedFile, location);
  await syncFolder(path.dirname(location));
  if (made) await syncFolder(dataPath("artifacts"));
}

export async function openArtifact(sha256: string): Promise<BlockFile> {
  try {
    return await openBlockFile(await bytesOnDisk(locationOf(sha256)));
  } catch (error) {
    throw errorCode(error) === "ENOENT" ? new Problem(404, `There is no artifact with the hash ${sha256}.`) : error;
  }
}
