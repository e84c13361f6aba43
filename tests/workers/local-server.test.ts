import { expect, test } from "vitest";
import { temporalProgram } from "../../toolchain/temporal.ts";
import { withClient } from "../../workers/client.ts";
import { startLocalServer } from "../../workers/local-server.ts";
import { testFolder, writeFiles } from "../support/stores.ts";

const namespace = "default";

test.each([
  ["was killed in its first start", { "temporal/temporal.db": "" }],
  ["has a damaged database", { "temporal/temporal.db": "not SQLite ".repeat(1000), "temporal/ready": "" }],
])("a server that %s starts afresh, and keeps histories", async (_, files) => {
  const folder = writeFiles(testFolder(), files);
  const server = await startLocalServer({ program: await temporalProgram(), folder, namespace });
  const { config } = await withClient({ address: server.address, namespace }, (client) =>
    client.workflowService.describeNamespace({ namespace }),
  ).finally(server.stop);
  expect(server.address).toMatch(/^127\.0\.0\.1:/);
  expect(Number(config.workflowExecutionRetentionTtl.seconds)).toBeGreaterThan(365 * 86_400);
});

test("a program that is no server is named", async () => {
  await expect(startLocalServer({ program: "false", folder: testFolder(), namespace })).rejects.toThrow(
    /server \(false\) did not start: exit code 1/,
  );
});
