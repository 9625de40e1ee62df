import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const ADMIN_TOKEN = "admin-token-for-tests";

export function scratchFolder() {
  return fs.mkdtempSync(path.join(os.tmpdir(), "stressboard-test-"));
}

/** A data folder whose database has been made and is empty. */
export function usedFolder() {
  const folder = scratchFolder();
  fs.cpSync(process.env.STRESSBOARD_TEST_TEMPLATE, folder, { recursive: true });
  return folder;
}

/** A test's server lives for seconds, too short to repay growing its young heap by steps. */
const SHORT_LIVED = ["--min-semi-space-size=16"];

/** Runs the built command, with none of the caller's own Stressboard settings. */
export function launch(args: string[], env: Record<string, string> = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(?:STRESSBOARD_|AWS_|DATABASE_URL$|HOST$|PORT$|FORCE_COLOR$)/.test(name),
  );
  const child = spawn(process.execPath, [...SHORT_LIVED, path.join(ROOT, "bin/stressboard.mjs"), ...args], {
    env: { ...Object.fromEntries(inherited), AWS_EC2_METADATA_DISABLED: "true", ...env },
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  const exited = once(child, "close").then(([code]) => code as number | null);
  return { child, exited, output: () => output };
}

/** Where a board keeps things: in its data folder, or in PostgreSQL and S3. */
export type Backend = "embedded" | "cluster";

/** The variables that name an empty PostgreSQL database and an empty part of a bucket. Boards given the same share them. */
export async function newCluster(): Promise<Record<string, string>> {
  const response = await fetch(process.env.STRESSBOARD_TEST_CLUSTERS);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

interface BoardOptions {
  backend?: Backend;
  /** A folder to keep. Without it the board gets a fresh one, removed when it stops. */
  data?: string;
  env?: Record<string, string>;
  command?: string;
  port?: string;
}

/** The production build on a free port. */
export async function startBoard({ backend, data, env: given, command = "serve", port = "0" }: BoardOptions = {}) {
  const env: Record<string, string> = { ...(backend === "cluster" ? await newCluster() : {}), ...given };
  const folder = data ?? (process.env.STRESSBOARD_TEST_TEMPLATE && !env.DATABASE_URL ? usedFolder() : scratchFolder());
  const launched = launch([command, "--port", port, "--data", folder], { STRESSBOARD_TOKEN: ADMIN_TOKEN, ...env });
  const url = await new Promise<string>((resolve, reject) => {
    launched.child.stdout.on("data", () => {
      const found = /running at (http\S+)/.exec(launched.output());
      if (found) resolve(found[1]);
    });
    launched.exited.then(() => reject(new Error(launched.output())));
  });
  async function stop() {
    launched.child.kill();
    await launched.exited;
    if (!data) fs.rmSync(folder, { recursive: true, force: true });
  }
  return { ...launched, url, folder, env, stop };
}

export type Board = Awaited<ReturnType<typeof startBoard>>;
