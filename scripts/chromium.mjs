// Finds the browser for the page tests. Run this file to install it.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** The same engine without the browser around it. It opens a page for a third of the processor time. */
const SHELL = "chromium-headless-shell";
const NAMES = [SHELL, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

export const CHROMIUM_ARGUMENTS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  // Without a GPU, Chromium would emulate one, which costs far more than painting directly.
  "--disable-gpu",
];

/** @returns {string | undefined} */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return process.env.CHROMIUM_PATH || [...onPath, ON_MACOS].find((file) => fs.existsSync(file));
}

/** @returns {void} */
export function ensureChromium() {
  const found = findChromium();
  const wanted = !found || (process.env.CI && !process.env.CHROMIUM_PATH && !found.endsWith(SHELL));
  if (wanted && process.getuid?.() === 0) {
    console.log("Installing Chromium…");
    spawnSync(
      "sh",
      ["-c", `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${SHELL} fonts-liberation`],
      { stdio: "inherit" },
    );
  }
  if (fs.existsSync(findChromium() ?? "")) return;
  console.error(
    "The browser tests need Chromium. Install it (on Debian: sudo apt-get install chromium), or set CHROMIUM_PATH to its executable.",
  );
  process.exit(1);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) ensureChromium();
