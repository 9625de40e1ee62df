import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { markOf, stateOf } from "@/lib/store/process-mark";
import { Problem } from "@/lib/util/problem";
import { lockFolder } from "./lock";

export interface EmbeddedDatabase {
  url: string;
  stop(): Promise<void>;
}

const V8_FLAGS = [
  // By default V8 spends seconds of processor time optimising parts of PostgreSQL that hardly run.
  "--wasm-tiering-budget=300000000",
  // Its heap is so small that waking helpers costs more than they save.
  "--single-threaded-gc",
  // With a young generation as large as the rest of that heap, V8 would collect the whole of it twice a second.
  "--max-semi-space-size=2",
];
const SOCKETS = "stressboard-";
const LONGEST_PAUSE_MS = 10_000;

/** The socket asks for no password, so it lives in a folder that only this user can open. */
function makeSocketFolder(): string {
  for (const name of fs.readdirSync(os.tmpdir())) {
    const folder = path.join(os.tmpdir(), name);
    if (!name.startsWith(SOCKETS) || stateOf(name) !== "ended") continue;
    if (fs.lstatSync(folder, { throwIfNoEntry: false })?.uid === process.getuid?.())
      fs.rmSync(folder, { recursive: true, force: true });
  }
  return fs.mkdtempSync(path.join(os.tmpdir(), `${SOCKETS}${markOf(process.pid)}-`));
}

interface Started {
  child: ChildProcess;
  exited: Promise<unknown>;
  ready: Promise<boolean>;
}

/** Keeps the database's process running. If it ends, as on a full disk, it is started again and recovers. */
export async function launchEmbedded(
  dataFolder: string,
  processFile: string,
  onLost: (reason: string) => void,
): Promise<EmbeddedDatabase> {
  const lock = await lockFolder(dataFolder, onLost);
  const socketFolder = makeSocketFolder();
  let stopping = false;

  function start(): Started {
    const child = fork(processFile, [path.join(dataFolder, "database"), socketFolder], { execArgv: V8_FLAGS });
    const exited = once(child, "exit").catch(() => {});
    try {
      if (child.pid) lock.shareWith(child.pid);
    } catch {
      // With no room even for that note, the database must not be opened.
      child.kill("SIGKILL");
    }
    const told = new Promise<boolean>((resolve) => child.once("message", () => resolve(true)));
    return { child, exited, ready: Promise.race([told, exited.then(() => false)]) };
  }

  let current = start();

  async function keepRunning(): Promise<void> {
    for (let failures = 0; ; failures = (await current.ready) ? 0 : failures + 1) {
      await current.exited;
      if (!stopping && failures === 0) console.error("The embedded database stopped, and is being started again.");
      await sleep(Math.min(LONGEST_PAUSE_MS, 500 * failures), null, { ref: false });
      if (stopping) return;
      current = start();
    }
  }

  async function stop(): Promise<void> {
    stopping = true;
    if (current.child.connected) current.child.disconnect();
    await current.exited;
    fs.rmSync(socketFolder, { recursive: true, force: true });
    await lock.release();
  }

  if (!(await current.ready)) {
    await stop();
    throw new Problem(
      500,
      `The embedded database in ${dataFolder} could not be opened. If its disk is full, make room.`,
    );
  }
  void keepRunning();
  return { url: `postgresql://postgres@localhost/postgres?host=${encodeURIComponent(socketFolder)}`, stop };
}
