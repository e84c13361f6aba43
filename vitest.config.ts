import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  resolve: { alias: { kunar: fileURLToPath(new URL("index.ts", import.meta.url)) } },
  test: {
    // Installing the package takes minutes and a registry, so those tests run apart.
    include: [mode === "package" ? "tests/package/*.test.ts" : "tests/**/*.test.ts"],
    exclude: mode === "package" ? [] : ["tests/package/**"],
    globalSetup: "tests/support/toolchain.ts",
    setupFiles: "tests/support/seed.ts",
    // Or test runs would go to the developer's own server.
    env: { MLFLOW_TRACKING_URI: "" },
    pool: "forks",
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
