import { root, run } from "./run.mjs";

run("node", ["scripts/setup.mjs"]);
const [{ build }, { bundles }] = await Promise.all([import("esbuild"), import("./bundles.mjs")]);
const outfile = `${root}/node_modules/.cache/stressboard-bench.mjs`;
await build({
  ...bundles,
  entryPoints: ["bench/main.ts"],
  outdir: undefined,
  outExtension: undefined,
  outfile,
  packages: "external",
});
run("node", [outfile, ...process.argv.slice(2)]);
