/** The test's own process. It shares this one's input and output, and gets each signal exactly once. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, Problem } from "@/lib/util/problem";

const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"] as const;
const STOPPING = ["SIGINT", "SIGTERM", "SIGKILL"] as const;
const GRACE_MS = 10_000;
const WITNESS_MS = 100;

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** Ctrl-C goes to a whole process group, and `kill` to one process. Only a bystander in the group can tell which it was. */
function bystander(): ChildProcess {
  const child = spawn("cat", { stdio: ["pipe", "ignore", "ignore"] }).on("error", () => {});
  child.unref();
  return child;
}

export interface TestProcess {
  /** Resolves to how it ended, or to null if that was with status 0. */
  ended: Promise<string | null>;
  /** Ends its process group, gently first. */
  stop(): Promise<void>;
}

/** With `ownGroup` it can be stopped with all that it started. Without, it is where it would be if it were run directly. */
export async function startTest([program = "", ...args]: string[], ownGroup: boolean): Promise<TestProcess> {
  const child = spawn(program, args, { stdio: "inherit", detached: ownGroup });
  const exited = new Promise<string | null>((resolve) =>
    child.on("exit", (code, name) =>
      resolve(name ? `was ended by ${name}` : code === 0 ? null : `exited with ${code}`),
    ),
  );
  await once(child, "spawn").catch((error: unknown) => {
    throw new Problem(422, `${program} cannot be started (${errorCode(error)}).`);
  });
  const target = ownGroup ? -Number(child.pid) : Number(child.pid);
  let witness = ownGroup ? null : bystander();
  async function passOn(name: NodeJS.Signals): Promise<void> {
    const seen = witness;
    if (seen) await sleep(WITNESS_MS);
    if (!seen?.signalCode) signal(target, name);
    else if (seen === witness) witness = bystander();
  }
  for (const name of PASSED_ON) process.on(name, passOn);
  return {
    ended: exited.finally(() => {
      witness?.stdin?.end();
      for (const name of PASSED_ON) process.off(name, passOn);
    }),
    async stop() {
      for (const name of STOPPING) {
        const until = Date.now() + (name === "SIGKILL" ? 0 : GRACE_MS);
        if (!signal(target, name)) return;
        while (Date.now() < until && signal(target, 0)) await sleep(100);
      }
    },
  };
}
