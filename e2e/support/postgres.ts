import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { findProgram, HOW_TO_INSTALL } from "../../scripts/services.mjs";
import { freePort } from "./ports";

const NOBODY = 65_534;

export async function query(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** A real PostgreSQL on loopback. Its time zone and collation differ from the embedded one's, as a team's would. */
export async function startPostgres(extraSettings: string[] = []) {
  const initdb = findProgram("initdb");
  if (!initdb) throw new Error(HOW_TO_INSTALL);
  const postgres = path.join(path.dirname(initdb), "postgres");
  const [folder, port, password] = [
    fs.mkdtempSync(path.join(os.tmpdir(), "stressboard-postgres-")),
    await freePort(),
    randomUUID(),
  ];
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : null;
  if (user) fs.chownSync(folder, NOBODY, NOBODY);
  const options = { cwd: folder, ...user };
  fs.writeFileSync(path.join(folder, "password"), password, { mode: 0o644 });
  const flags =
    "-D data -U board --pwfile password -A scram-sha-256 -E UTF8 --no-sync --locale C --locale-provider icu";
  await promisify(execFile)(initdb, [...flags.split(" "), "--icu-locale", "en-US"], options);
  const settings = ["listen_addresses=127.0.0.1", `port=${port}`, "unix_socket_directories=", "timezone=Asia/Kolkata"];
  const urlOf = (database: string) => `postgresql://board:${password}@127.0.0.1:${port}/${database}`;
  let running: { signal(name: NodeJS.Signals): void; exited: Promise<unknown> };

  async function start() {
    const args = ["-D", "data", ...[...settings, "fsync=off", ...extraSettings].flatMap((each) => ["-c", each])];
    const child = spawn(postgres, args, options);
    running = { signal: (name) => child.kill(name), exited: once(child, "close") };
    let log = "";
    await new Promise((resolve, reject) => {
      child.stderr.on("data", (chunk) => {
        log = (log + chunk).slice(-4000);
        if (log.includes("ready to accept connections")) resolve(null);
      });
      running.exited.then(() => reject(new Error(log)), reject);
    });
  }

  /** SIGINT is PostgreSQL's fast shutdown, and SIGQUIT is as good as a crash. */
  async function stop(signal: NodeJS.Signals) {
    running.signal(signal);
    await running.exited;
  }

  await start();
  return {
    start,
    stop,
    async newDatabase() {
      const name = `board_${randomUUID().slice(0, 8)}`;
      await query(urlOf("postgres"), `CREATE DATABASE ${name} TEMPLATE template0`);
      return urlOf(name);
    },
    async remove() {
      await stop("SIGQUIT");
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}
