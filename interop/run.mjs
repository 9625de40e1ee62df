// Runs the released AIPerf and lm-eval against a stub server, and posts what they leave. Arguments go to Playwright.
import { run } from "../scripts/run.mjs";
import { installTools } from "./environments.mjs";

await installTools().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
run("node", ["scripts/setup.mjs"]);
run("playwright", ["test", "--config", "interop/playwright.config.ts", ...process.argv.slice(2)]);
