import { defineConfig } from "@playwright/test";
import { CHROMIUM_ARGUMENTS, findChromium } from "../scripts/chromium.mjs";

export default defineConfig({
  testDir: ".",
  outputDir: "../test-results/interop",
  globalSetup: "../e2e/support/global-setup.ts",
  workers: 2,
  fullyParallel: true,
  timeout: 600_000,
  grepInvert: process.env.CI ? /@long/ : undefined,
  retries: process.env.CI ? 1 : 0,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findChromium(), args: CHROMIUM_ARGUMENTS },
  },
});
