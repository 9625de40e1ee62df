import fs from "node:fs/promises";
import path from "node:path";
import { dataPath } from "@/lib/store/data-folder";
import { diskIsFull, folderFault, isDataDiskFull } from "@/lib/store/disk-room";
import { markOf, stateOf } from "@/lib/store/process-mark";
import { DAY_MS } from "@/lib/util/display";
import { keepNote } from "./unlisted";

const OWNER = markOf(process.pid);

/** It takes half the calls of `fs.rm`, which asks what each name is. */
async function removeFlat(folder: string): Promise<void> {
  for (const name of await fs.readdir(folder)) await fs.unlink(path.join(folder, name));
  await fs.rmdir(folder);
}

/** A scratch folder for one upload. It is in the data folder, so that keeping a file is a rename. */
export async function withStagingFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  if (await isDataDiskFull()) throw diskIsFull();
  const make = (): Promise<string> => fs.mkdtemp(dataPath("staging", `${OWNER}-`));
  const folder = await make()
    .catch(() => fs.mkdir(dataPath("staging"), { recursive: true }).then(make))
    .catch((error: unknown) => Promise.reject(folderFault("staging", error)));
  try {
    return await work(folder);
  } catch (error) {
    await keepNote(folder);
    throw error;
  } finally {
    await removeFlat(folder).catch(() => fs.rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  }
}

/**
 * Removes what a killed server left half staged. Servers may share a data folder, so what another machine's process
 * may still be using waits a day, unless the caller has the folder to itself.
 */
export async function sweepStaging({ alone }: { alone: boolean }): Promise<void> {
  for (const name of await fs.readdir(dataPath("staging")).catch(() => [])) {
    const [folder, state] = [dataPath("staging", name), stateOf(name)];
    if (state === "running") continue;
    const changedAt = (await fs.stat(folder).catch(() => null))?.mtimeMs ?? 0;
    if (state !== "ended" && !alone && changedAt >= Date.now() - DAY_MS) continue;
    await keepNote(folder);
    await fs.rm(folder, { recursive: true, force: true });
  }
}
