import { ensureChromium } from "./chromium.mjs";
import { ensureCompressors } from "./compressors.mjs";
import { run } from "./run.mjs";

ensureChromium();
ensureCompressors();
run("node", ["scripts/setup.mjs"]);
for (const script of ["lint", "types", "schema:check", "test:unit"]) run("npm", ["run", script]);
const projects = process.argv.includes("--all") ? [] : ["--project=quick", "--project=journey"];
run("npm", ["run", "test:e2e", "--", ...projects]);
