import fs from "node:fs/promises";
import { dataPath } from "@/lib/store/data-folder";
import { diskIsFull, isDataDiskFull } from "@/lib/store/disk-room";
import { markOf, stateOf } from "@/lib/store/process-mark";
import { DAY_MS } from "@/lib/util/display";

const OWNER = markOf(process.pid);

/** A scratch folder for one upload. It is in the data folder, so that keeping a file is a rename. */
export async function withStagingFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  await fs.mkdir(dataPath("staging"), { recursive: true });
  if (await isDataDiskFull()) throw diskIsFull();
  const folder = await fs.mkdtemp(dataPath("staging", `${OWNER}-`));
  try {
    return await work(folder);
  } finally {
    await fs.rm(folder, { recursive: true, force: true, maxRetries: 3 });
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
    if (state === "ended" || alone || changedAt < Date.now() - DAY_MS)
      await fs.rm(folder, { recursive: true, force: true });
  }
}
