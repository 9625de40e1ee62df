import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const CACHE = process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache");

/** The folder of programs of an environment that has a package. It is made the first time. */
export function environmentWith(name: string, version: string): string {
  const folder = path.join(CACHE, "stressboard-bench", `${name}-${version}`);
  const [programs, done] = [path.join(folder, "bin"), path.join(folder, "installed")];
  if (fs.existsSync(done)) return programs;
  console.error(`Installing ${name} ${version}…`);
  execFileSync(process.env.PYTHON || "python3", ["-m", "venv", "--clear", folder]);
  execFileSync(path.join(programs, "pip"), ["install", "--quiet", `${name}==${version}`]);
  fs.writeFileSync(done, "");
  return programs;
}
