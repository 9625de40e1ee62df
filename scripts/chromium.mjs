// Finds the browser for the page tests. Run this file to install it.
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { findOnPath, installDebianPackages } from "./programs.mjs";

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
  return process.env.CHROMIUM_PATH || [...NAMES.map(findOnPath), ON_MACOS].find((file) => file && fs.existsSync(file));
}

/** @returns {void} */
export function ensureChromium() {
  const found = findChromium();
  const wanted = !found || (process.env.CI && !process.env.CHROMIUM_PATH && !found.endsWith(SHELL));
  if (wanted) installDebianPackages([SHELL, "fonts-liberation"]);
  if (fs.existsSync(findChromium() ?? "")) return;
  console.error(
    "The browser tests need Chromium. Install it (on Debian: sudo apt-get install chromium), or set CHROMIUM_PATH to its executable.",
  );
  process.exit(1);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) ensureChromium();
