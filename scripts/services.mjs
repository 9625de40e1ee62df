// The real servers that the tests start. Run this file to install PostgreSQL and SeaweedFS, if they are missing.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

// PostgreSQL will not run as root, and the user that it runs as cannot look into root's home.
const CACHE = path.join(
  process.getuid?.() === 0 ? "/var/cache" : process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"),
  "stressboard-services",
);
const DEBIAN = "/usr/lib/postgresql";
const PACKAGES = { initdb: "postgresql", weed: "seaweedfs", "llama-server": "llama.cpp" };

export const HOW_TO_INSTALL =
  "These tests need PostgreSQL's initdb and SeaweedFS's weed on the PATH. With micromamba, `node scripts/services.mjs` installs them.";

/**
 * @param {keyof typeof PACKAGES} program
 * @returns {string | undefined}
 */
export function findProgram(program) {
  const debian = fs.existsSync(DEBIAN) ? fs.readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const found = [
    ...(process.env.PATH ?? "").split(path.delimiter),
    ...debian.map((version) => path.join(DEBIAN, version, "bin")),
    path.join(CACHE, PACKAGES[program], "bin"),
  ]
    .map((folder) => path.join(folder, program))
    .find((file) => fs.existsSync(file));
  return found && fs.realpathSync(found);
}

/** @returns {boolean} */
export function haveServices() {
  return Boolean(findProgram("initdb") && findProgram("weed"));
}

/**
 * Installs a program from conda-forge, unless the machine has it.
 * @param {keyof typeof PACKAGES} program
 * @param {string} [build] Which of the package's builds, as a pattern.
 * @returns {void}
 */
export function installProgram(program, build = "*") {
  if (findProgram(program)) return;
  const name = PACKAGES[program];
  console.log(`Installing ${name} from conda-forge…`);
  const where = ["--prefix", path.join(CACHE, name), "--override-channels", "--channel", "conda-forge"];
  spawnSync("micromamba", ["create", "--yes", "--quiet", ...where, `${name}=*=${build}`], { stdio: "inherit" });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  installProgram("initdb");
  installProgram("weed");
  if (!haveServices()) {
    console.error(HOW_TO_INSTALL);
    process.exit(1);
  }
}
