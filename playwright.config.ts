import { defineConfig } from "@playwright/test";
import { CHROMIUM_ARGUMENTS, findChromium } from "./scripts/chromium.mjs";
import { haveServices } from "./scripts/services.mjs";

const anyOf = (names: string): string => `api/{${names.trim().split(/\s+/).join(",")}}.spec.ts`;

const { CI } = process.env;

const SLOW_API =
  anyOf(`accuracy deleting detector large-uploads live log-viewer overview posting races regressions repair
  way-in webhooks`);
const [DEMO, JOURNEY] = ["pages/demo.spec.ts", "pages/journey.spec.ts"];

/** What `npm test` leaves to `npm test -- --all`, so as to end within ten minutes. */
const SLOW = ["{guards,laws,pages,upkeep}/*.spec.ts", SLOW_API, "api/start.spec.ts"];

/**
 * CI has no time to run a slow test on both databases. It takes PostgreSQL where it can, which needs a fraction of the
 * embedded one's processor time.
 */
const EMBEDDED_IN_CI = /@embedded|(?:guards|upkeep)\/|start\.spec/;

/** On PostgreSQL and S3. Of the quick specs, CI repeats those with the harder queries. */
const onCluster = {
  name: "cluster",
  testMatch: CI ? ["{laws,pages}/*.spec.ts", SLOW_API, anyOf("explore summaries")] : "{api,laws}/*.spec.ts",
  // Apart from the first two, these test the command line and the parsers.
  testIgnore: [DEMO, JOURNEY, "**/{start,push,docs,corpus,tables,packing,proved-pass,workflows}.spec.ts"],
  grepInvert: CI ? /@embedded|@long/ : /@embedded/,
  use: { backend: "cluster" },
};

export default defineConfig({
  testDir: "e2e",
  // The demo's tests and the faults take longest and cannot be shared out, so they start first.
  projects: [
    { name: "demo", testMatch: DEMO },
    { name: "faults", testMatch: "faults/*.spec.ts", retries: 0 },
    { name: "slow", testMatch: SLOW, testIgnore: [DEMO, JOURNEY], grep: CI ? EMBEDDED_IN_CI : undefined },
    { name: "journey", testMatch: JOURNEY },
    ...(CI || haveServices() ? [onCluster] : []),
    { name: "quick", testMatch: "api/*.spec.ts", testIgnore: SLOW },
  ],

  globalSetup: "./e2e/support/global-setup.ts",
  outputDir: "test-results/e2e",
  // One more than two cores, since tests also wait: for a webhook's turn, a lock or a restart.
  workers: 3,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  grepInvert: CI ? /@long/ : undefined,
  // One that passes only the second time is listed as flaky. The tests that look for races are never retried.
  retries: CI ? 1 : 0,
  forbidOnly: Boolean(CI),
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findChromium(), args: CHROMIUM_ARGUMENTS },
  },
});
