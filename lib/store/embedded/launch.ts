import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import lockfile from "proper-lockfile";
import { errorCode, Problem } from "@/lib/domain/problem";

export interface EmbeddedDatabase {
  url: string;
  stop(): Promise<void>;
}

const STALE_MS = 5000;

/** PGlite has no lock of its own, and two processes in one folder corrupt it. A killed holder's lock is waited out. */
async function lockFolder(dataFolder: string, onLost: (reason: string) => void): Promise<() => Promise<void>> {
  try {
    return await lockfile.lock(dataFolder, {
      lockfilePath: path.join(dataFolder, "lock"),
      stale: STALE_MS,
      update: 1000,
      retries: { retries: 15, factor: 1, minTimeout: 500 },
      onCompromised: () => onLost(`Another process took over the data folder ${dataFolder}.`),
    });
  } catch (error) {
    if (errorCode(error) !== "ELOCKED") throw error;
    throw new Problem(
      409,
      `The data folder ${dataFolder} is in use by another Stressboard, so stop that one or set STRESSBOARD_DATA to another folder.`,
    );
  }
}

export async function launchEmbedded(
  dataFolder: string,
  processFile: string,
  onLost: (reason: string) => void,
): Promise<EmbeddedDatabase> {
  const unlock = await lockFolder(dataFolder, onLost);
  // The socket asks for no password, so it lives in a folder that only this user can open.
  const socketFolder = fs.mkdtempSync(path.join(os.tmpdir(), "stressboard-"));
  const child = fork(processFile, [path.join(dataFolder, "database"), socketFolder], { execArgv: [] });
  const exited = once(child, "exit");
  const ready = await Promise.race([once(child, "message").then(() => true), exited.then(() => false)]);
  if (!ready) throw new Problem(500, `The embedded database in ${dataFolder} could not be opened.`);
  let stopping = false;
  void exited.then(() => stopping || onLost("The embedded database stopped."));
  return {
    url: `postgresql://postgres@localhost/postgres?host=${encodeURIComponent(socketFolder)}`,
    async stop() {
      stopping = true;
      if (child.connected) child.disconnect();
      await exited;
      await unlock().catch(() => {});
    },
  };
}
