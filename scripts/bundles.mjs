import fs from "node:fs";
import path from "node:path";
import { root } from "./run.mjs";

/** @type {{ dependencies: Record<string, string> }} */
const manifest = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));

/**
 * What runs outside Next: the command, the parsing workers, the S3 client and the embedded database.
 * @type {import("esbuild").BuildOptions}
 */
export const bundles = {
  absWorkingDir: root,
  entryPoints: {
    cli: "lib/cli/main.ts",
    worker: "lib/services/worker/worker.ts",
    bucket: "lib/store/artifacts/bucket.ts",
    database: "lib/store/embedded/process.ts",
  },
  outdir: "dist",
  outExtension: { ".js": ".mjs" },
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  external: Object.keys(manifest.dependencies),
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
};
