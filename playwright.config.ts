import { defineConfig } from "@playwright/test";
import { CHROMIUM_ARGUMENTS, findChromium } from "./scripts/chromium.mjs";
import { haveServices } from "./scripts/services.mjs";

const anyOf = (names: string): string => `api/{${names.trim().split(/\s+/).join(",")}}.spec.ts`;

/** What `npm test` leaves to `npm test -- --all`, so as to end within ten minutes. */
const SLOW = [
  "{guards,laws,pages,upkeep}/*.spec.ts",
  anyOf(`accuracy deleting detector large-uploads live log-viewer overview posting races regressions repair start way-in
    webhooks`),
];
const JOURNEY = "pages/journey.spec.ts";

/** CI has 25 minutes, and each of these takes one or more. */
const NOT_IN_CI = [
  /on random boards, every answer/,
  /on a large board/,
  /odd text is kept as text/,
  /a filter that would select too many/,
  /a data folder made at schema-00[36]/,
  /(?:counts-are-lists|unlike-runs|what-does-not-count|way-in|real-history)\.spec/,
];

/** The API tests again, on PostgreSQL and S3. CI has time for those of locks, stored files and the harder queries. */
const onCluster = {
  name: "cluster",
  testMatch: process.env.CI
    ? anyOf("access browse explore history late-uploads races release summaries triage webhooks")
    : "{api,laws}/*.spec.ts",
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
    { name: "slow", testMatch: SLOW, testIgnore: ["**/demo.spec.ts", JOURNEY] },
    { name: "quick", testMatch: "api/*.spec.ts", testIgnore: SLOW },
    { name: "journey", testMatch: JOURNEY },
    ...(process.env.CI || haveServices() ? [onCluster] : []),
  ],

  globalSetup: "./e2e/support/global-setup.ts",
  outputDir: "test-results/e2e",
  // One more than two cores, since tests also wait: for a webhook's turn, a lock or a restart.
  workers: 3,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  grepInvert: process.env.CI ? NOT_IN_CI : undefined,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findChromium(), args: CHROMIUM_ARGUMENTS },
  },
});
