import { spawn } from "node:child_process";
import fs from "node:fs";
import { root, run, toolEnvironment } from "./run.mjs";
import { BUILD_STAMP } from "./stamp.mjs";

run("node", ["scripts/setup.mjs", "--no-build"]);
const [{ context }, { bundles }] = await Promise.all([import("esbuild"), import("./bundles.mjs")]);
// The bundles in dist are about to differ from the last production build's.
fs.rmSync(`${root}/${BUILD_STAMP}`, { force: true });
const watcher = await context(bundles);
await watcher.rebuild();
await watcher.watch();
const server = spawn(process.execPath, ["bin/stressboard.mjs", "serve", "--dev", ...process.argv.slice(2)], {
  cwd: root,
  stdio: "inherit",
  env: toolEnvironment,
});
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) process.on(signal, () => server.kill(signal));
server.on("exit", (code) => process.exit(code ?? 0));
