import { defineConfig } from "@playwright/test";
import { CHROMIUM_ARGUMENTS, findChromium } from "./scripts/chromium.mjs";
import { haveServices } from "./scripts/services.mjs";

/** The API tests again, on PostgreSQL and S3. */
const onCluster = {
  name: "cluster",
  testMatch: process.env.CI ? "api/*.spec.ts" : "{api,laws}/*.spec.ts",
  // These test the command line and the parsers.
  testIgnore: "**/{start,push,docs,corpus,tables,packing,proved-pass,workflows}.spec.ts",
  grepInvert: /@embedded/,
  use: { backend: "cluster" },
};

export default defineConfig({
  testDir: "e2e",
  // The demo's tests and the faults take longest and cannot be shared out, so they start first.
  projects: [
    { name: "demo", testMatch: "**/demo.spec.ts" },
    { name: "faults", testMatch: "faults/*.spec.ts" },
    { name: "board", testMatch: "**/*.spec.ts", testIgnore: ["**/demo.spec.ts", "**/faults/**"] },
    ...(process.env.CI || haveServices() ? [onCluster] : []),
  ],

  globalSetup: "./e2e/support/global-setup.ts",
  outputDir: "test-results/e2e",
  // One more than two cores, since tests also wait: for a webhook's turn, a lock or a restart.
  workers: 3,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findChromium(), args: CHROMIUM_ARGUMENTS },
  },
});
