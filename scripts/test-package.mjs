// Installs the package in an empty folder outside the checkout, and does the main job with it there.
// It installs the `npm pack` tarball or, with --git, the last commit by its git URL.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { ensureCompressors } from "./compressors.mjs";
import { root, run } from "./run.mjs";

const RESULT = {
  model: "Qwen3-32B",
  concurrency: 8,
  metrics: { output_throughput: 900 },
  requests: { ok: 99, errored: 1 },
};

ensureCompressors();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stressboard-package-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
const command = path.join(folder, "node_modules/.bin/stressboard");
const env = { ...process.env };
for (const name of Object.keys(env))
  if (/^(?:STRESSBOARD_|DATABASE_URL$|HOST$|NODE_PATH$)/.test(name)) delete env[name];

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string}
 */
function inFolder(program, args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, env, encoding: "utf8" });
  assert.equal(status, 0, `${program} ${args[0]} failed:\n${stdout}${stderr}`);
  return stdout;
}

/** @returns {string} */
function source() {
  if (process.argv.includes("--git")) return `git+${pathToFileURL(root)}`;
  run("npm", ["pack", "--loglevel=error", "--pack-destination", folder]);
  const tarball = `./${fs.readdirSync(folder).find((name) => name.endsWith(".tgz"))}`;
  const { size } = fs.statSync(path.join(folder, tarball));
  assert.ok(size < 40e6, `The package is ${size} bytes. A path that Next cannot work out makes it copy node_modules.`);
  return tarball;
}

/**
 * @param {string} url
 * @returns {Promise<string>}
 */
async function fetched(url) {
  const response = await fetch(url);
  assert.equal(response.status, 200, url);
  return response.text();
}

fs.writeFileSync(path.join(folder, "package.json"), "{}");
inFolder("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", source()]);
fs.mkdirSync(path.join(folder, "results"));
fs.writeFileSync(path.join(folder, "results/run.json"), JSON.stringify(RESULT));
fs.writeFileSync(path.join(folder, "results/server.log"), "INFO:     Application startup complete.\n");
// zstd's WebAssembly is loaded from an installed dependency, and xz's is in the bundle.
inFolder("zstd", ["--rm", "results/run.json"]);
inFolder("xz", ["results/server.log"]);
assert.match(inFolder(command, ["push", "results", "--dry-run"]), /^PASS/);

const server = spawn(command, ["serve", "--port", "0"], { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
const exited = once(server, "exit");
try {
  for await (const line of createInterface(server.stdout)) {
    env.STRESSBOARD_TOKEN ??= /^Admin token.*: (\S+)/.exec(line)?.[1];
    env.STRESSBOARD_URL = /running at (\S+)/.exec(line)?.[1];
    if (env.STRESSBOARD_URL) break;
  }
  const url = env.STRESSBOARD_URL;
  assert.ok(url, "The server did not start.");
  const [pushed] = JSON.parse(
    inFolder(command, ["push", "results", "--hardware", "b200", "--build", "1", "--json"]),
  ).runs;
  assert.deepEqual([pushed.verdict, pushed.hardware, pushed.metrics.output_throughput], ["pass", "B200", 900]);
  assert.match(await fetched(`${url}/api/v1/runs`), new RegExp(pushed.id));
  assert.ok(JSON.parse(await fetched(`${url}/api/v1/openapi.json`)).paths["/runs"]);
  const assets = (await fetched(pushed.url)).match(/\/_next\/static\/[^"\\]+\.(?:js|css)/g) ?? [];
  assert.ok(assets.length > 0, "The run's page has no scripts.");
  for (const asset of new Set([...assets, "/icon.svg", "/favicon.ico"])) await fetched(url + asset);
} finally {
  server.kill();
  await exited;
}
console.log("The installed package serves, takes a push and shows the run.");
