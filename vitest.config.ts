import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  // No test mocks a module or changes the environment, so files can share what is already loaded and compiled.
  test: { include: ["{app,lib,components}/**/*.test.ts"], testTimeout: 60_000, isolate: false, maxWorkers: "100%" },
});
