import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { kunar: fileURLToPath(new URL("index.ts", import.meta.url)) } },
  test: {
    include: ["tests/**/*.test.ts"],
    globalSetup: "tests/support/toolchain.ts",
    setupFiles: "tests/support/seed.ts",
    // Or test runs would go to the developer's own server.
    env: { MLFLOW_TRACKING_URI: "" },
    pool: "forks",
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
