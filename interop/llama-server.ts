import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { freePort } from "../e2e/support/ports";
import { expect } from "../e2e/support/test";
import { findProgram } from "../scripts/services.mjs";
import { MODEL } from "./environments.mjs";

/** A real llama.cpp server on loopback, which logs to `server.log` in a results folder. */
export async function startLlamaServer(folder: string) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const log = fs.openSync(path.join(folder, "server.log"), "w");
  const flags = `--host 127.0.0.1 --port ${port} --threads 1 --parallel 2 --ctx-size 1024 --metrics`.split(" ");
  const server = spawn(findProgram("llama-server") ?? "llama-server", ["--model", MODEL.file, ...flags], {
    stdio: ["ignore", log, log],
  });
  fs.closeSync(log);
  const exited = once(server, "exit");
  const health = () => fetch(`${url}/health`).then(({ status }) => status, String);
  const end = async (signal: NodeJS.Signals) => {
    server.kill(signal);
    await exited;
  };
  await expect
    .poll(health, { timeout: 120_000 })
    .toBe(200)
    .catch(async (error) => {
      await end("SIGKILL");
      throw error;
    });
  return { url, end, signal: (signal: NodeJS.Signals) => server.kill(signal) };
}

const ANSWERS_BEFORE_FAULT = 4;

/** Runs a load tool against a new server. The signal is sent once the server has answered a few requests. */
export async function underLoad(
  folder: string,
  run: (url: string) => Promise<{ code: number | string; output: string }>,
  fault?: NodeJS.Signals,
) {
  const server = await startLlamaServer(folder);
  const running = run(server.url);
  const answered = () => fs.readFileSync(path.join(folder, "server.log"), "utf8").split("stop processing").length - 1;
  try {
    if (fault) {
      await expect.poll(answered, { timeout: 300_000, intervals: [100] }).toBeGreaterThanOrEqual(ANSWERS_BEFORE_FAULT);
      server.signal(fault);
    }
    const ended = await running;
    fs.writeFileSync(path.join(folder, "console.txt"), ended.output);
    return ended;
  } finally {
    await server.end(fault ? "SIGKILL" : "SIGTERM");
  }
}
