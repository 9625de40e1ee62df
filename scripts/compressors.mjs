// The real programs that make the tests' compressed files. Run this file to install whichever is missing.
import { fileURLToPath } from "node:url";
import { findOnPath, installDebianPackages } from "./programs.mjs";

/** Each of Debian's packages, and the programs in it. */
const PACKAGES = { zstd: ["zstd", "pzstd"], "xz-utils": ["xz"] };

const missing = () => Object.entries(PACKAGES).filter(([, programs]) => !programs.every(findOnPath));

/** @returns {void} */
export function ensureCompressors() {
  const packages = missing().map(([name]) => name);
  if (packages.length > 0) installDebianPackages(packages);
  const programs = missing().flatMap(([, names]) => names.filter((name) => !findOnPath(name)));
  if (programs.length === 0) return;
  console.error(
    `The tests need these programs on the PATH: ${programs.join(", ")}. Install them (on Debian: sudo apt-get install ${packages.join(" ")}).`,
  );
  process.exit(1);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) ensureCompressors();
