import { ensureChromium } from "./chromium.mjs";
import { ensureCompressors } from "./compressors.mjs";
import { run } from "./run.mjs";

ensureChromium();
ensureCompressors();
run("node", ["scripts/setup.mjs"]);
for (const script of ["lint", "types", "schema:check", "test:unit", "test:e2e"]) run("npm", ["run", script]);
