import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// Installing the package takes minutes and a registry, and few machines have a card, so those tests run apart.
const suites: Record<string, { include: string[]; exclude?: string[] }> = {
  test: { include: ["tests/**/*.test.ts"], exclude: ["tests/{package,card}/**"] },
  package: { include: ["tests/package/*.test.ts"] },
  card: { include: ["tests/{card,model,tensor}/**/*.test.ts"] },
};

export default defineConfig(({ mode }) => {
  if (mode === "card") process.env.KUNAR_TEST_DEVICE ??= "cuda:0";
  return {
    resolve: { alias: { kunar: fileURLToPath(new URL("index.ts", import.meta.url)) } },
    test: {
      ...suites[mode],
      globalSetup: "tests/support/toolchain.ts",
      setupFiles: "tests/support/seed.ts",
      // Or test runs would go to the developer's own server.
      env: { MLFLOW_TRACKING_URI: "" },
      pool: "forks",
      maxWorkers: 2,
      testTimeout: 120_000,
      hookTimeout: 120_000,
    },
  };
});
