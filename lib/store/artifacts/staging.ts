import fs from "node:fs/promises";
import { dataPath } from "@/lib/store/data-folder";

/** A scratch folder for one upload. It is in the data folder, so that keeping a file is a rename. */
export async function withStagingFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  await fs.mkdir(dataPath("staging"), { recursive: true });
  const folder = await fs.mkdtemp(dataPath("staging", `${process.pid}-`));
  try {
    return await work(folder);
  } finally {
    await fs.rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** At start: removes what a killed server left half staged. */
export async function sweepStaging(): Promise<void> {
  for (const name of await fs.readdir(dataPath("staging")).catch(() => [])) {
    if (!isRunning(Number.parseInt(name, 10))) await fs.rm(dataPath("staging", name), { recursive: true, force: true });
  }
}
