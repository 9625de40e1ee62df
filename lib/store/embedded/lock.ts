// PGlite has no lock of its own, and two processes in one folder corrupt it.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { markOf, stateOf } from "@/lib/store/process-mark";
import { errorCode, Problem } from "@/lib/util/problem";

const STALE_MS = 5000;
const PATIENCE_MS = 7500;
const HOLDER = "held-by-";

export interface FolderLock {
  /** Until this process ends, no other server on this machine takes the folder, even if the lock goes stale. */
  shareWith(pid: number): void;
  release(): Promise<void>;
}

const holdersOf = (folder: string): string[] => fs.readdirSync(folder).filter((name) => name.startsWith(HOLDER));

/** Of servers that start together, only the one that removes the first holder's note may remove the lock. */
function breakIfAbandoned(folder: string, holders: string[]): void {
  if (holders.length === 0 || holders.some((name) => stateOf(name) !== "ended")) return;
  try {
    for (const name of holders.sort()) fs.unlinkSync(path.join(folder, name));
    fs.rmdirSync(path.join(folder, "lock"));
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
  }
}

async function tryLock(folder: string, onLost: (reason: string) => void): Promise<(() => Promise<void>) | null> {
  const holders = holdersOf(folder);
  if (holders.some((name) => stateOf(name) === "running")) return null;
  breakIfAbandoned(folder, holders);
  try {
    return await lockfile.lock(folder, {
      lockfilePath: path.join(folder, "lock"),
      stale: STALE_MS,
      update: 1000,
      onCompromised: () => onLost(`Another process took over the data folder ${folder}.`),
    });
  } catch (error) {
    if (errorCode(error) === "ELOCKED") return null;
    throw error;
  }
}

/**
 * A killed holder's lock is taken at once if its processes are known to have ended. One from another machine or
 * container is waited out.
 */
export async function lockFolder(folder: string, onLost: (reason: string) => void): Promise<FolderLock> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const unlock = await tryLock(folder, onLost);
    if (!unlock) continue;
    const forgetHolders = (): void => {
      for (const name of holdersOf(folder)) fs.rmSync(path.join(folder, name), { force: true });
    };
    const shareWith = (pid: number): void => {
      for (const name of holdersOf(folder)) if (stateOf(name) === "ended") fs.rmSync(path.join(folder, name));
      fs.writeFileSync(path.join(folder, HOLDER + markOf(pid)), "");
    };
    forgetHolders();
    shareWith(process.pid);
    return {
      shareWith,
      async release() {
        forgetHolders();
        await unlock().catch(() => {});
      },
    };
  }
  throw new Problem(
    409,
    `The data folder ${folder} is in use by another Stressboard, so stop that one or set STRESSBOARD_DATA to another folder.`,
  );
}
