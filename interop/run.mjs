// Runs the released load and evaluation tools against a stub and a real server, and posts what they leave. Arguments go to Playwright.
import { run } from "../scripts/run.mjs";

run("node", ["interop/install.mjs"]);
run("node", ["scripts/setup.mjs"]);
run("playwright", ["test", "--config", "interop/playwright.config.ts", ...process.argv.slice(2)]);
