import fs from "node:fs";
import path from "node:path";
import { root } from "./run.mjs";

/** @type {{ dependencies: Record<string, string> }} */
const manifest = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));

/**
 * `z.locales` holds every language's messages, which are half of zod's code and are parsed at each start.
 * @type {import("esbuild").Plugin}
 */
const englishOnly = {
  name: "zod-in-english",
  setup: (build) =>
    build.onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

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
  // Chunks stay directly in dist, since lib/cli/installation.ts finds the package from its own file.
  splitting: true,
  platform: "node",
  format: "esm",
  target: "node20",
  external: Object.keys(manifest.dependencies),
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  plugins: [englishOnly],
  logLevel: "warning",
};

/**
 * The same, for a script that is run from a single file.
 * @type {import("esbuild").BuildOptions}
 */
export const oneFile = { ...bundles, outdir: undefined, outExtension: undefined, splitting: false };

/**
 * The production server. In one file, a route's code is still not run until it is asked for.
 * @type {import("esbuild").BuildOptions}
 */
export const server = { ...oneFile, entryPoints: ["lib/server/listen.ts"], outfile: "dist/server.mjs" };
