import { root, run } from "./run.mjs";

run("node", ["scripts/setup.mjs"]);
const [{ build }, { oneFile }] = await Promise.all([import("esbuild"), import("./bundles.mjs")]);
const outfile = `${root}/node_modules/.cache/stressboard-bench.mjs`;
await build({ ...oneFile, entryPoints: ["bench/main.ts"], outfile, packages: "external" });
run("node", [outfile, ...process.argv.slice(2)]);
