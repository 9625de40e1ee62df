import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: ".",
  outputDir: "../test-results/interop",
  globalSetup: "../e2e/support/global-setup.ts",
  workers: 2,
  fullyParallel: true,
  timeout: 600_000,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
});
