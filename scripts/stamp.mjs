import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { root } from "./run.mjs";

export const SOURCES = [
  "app",
  "components",
  "lib",
  "prisma",
  "public",
  "scripts/build.mjs",
  "scripts/bundles.mjs",
  "instrumentation.ts",
  "next.config.mjs",
  "postcss.config.mjs",
  "package.json",
  "package-lock.json",
];
export const BUILD_STAMP = "dist/.stamp";

/**
 * @param {string} relative
 * @returns {string[]}
 */
function filesUnder(relative) {
  const stats = fs.statSync(path.join(root, relative), { throwIfNoEntry: false });
  if (!stats || /generated$|__pycache__$|\.egg-info$|\.test\.ts$/.test(relative)) return [];
  return stats.isDirectory()
    ? fs
        .readdirSync(path.join(root, relative))
        .sort()
        .flatMap((name) => filesUnder(`${relative}/${name}`))
    : [relative];
}

/**
 * @param {string[]} sources
 * @returns {string}
 */
export function hashOf(sources) {
  const hash = createHash("sha256");
  for (const file of sources.flatMap(filesUnder)) hash.update(file).update(fs.readFileSync(path.join(root, file)));
  return hash.digest("hex");
}

/**
 * Does a step unless it was last done from these same sources.
 * @param {string} stamp
 * @param {string[]} sources
 * @param {() => void} step
 * @returns {void}
 */
export function whenChanged(stamp, sources, step) {
  const [file, hash] = [path.join(root, stamp), hashOf(sources)];
  if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === hash) return;
  step();
  fs.writeFileSync(file, hash);
}
