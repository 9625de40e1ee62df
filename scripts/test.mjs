import { ensureChromium } from "./chromium.mjs";
import { run } from "./run.mjs";

ensureChromium();
run("node", ["scripts/setup.mjs"]);
for (const script of ["lint", "types", "schema:check", "test:unit", "test:e2e"]) run("npm", ["run", script]);
