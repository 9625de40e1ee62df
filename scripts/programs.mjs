// Finds the programs that the tests run, and installs Debian's packages of them.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function findOnPath(name) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

/**
 * Does nothing without root or apt, so the caller looks again for what it needs. apt takes a lock: run one at a time.
 * @param {string[]} packages
 * @returns {void}
 */
export function installDebianPackages(packages) {
  if (process.getuid?.() !== 0 || !findOnPath("apt-get")) return;
  console.log(`Installing ${packages.join(" and ")}…`);
  spawnSync("apt-get", ["update", "-qq"], { stdio: "inherit" });
  spawnSync("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...packages], { stdio: "inherit" });
}
