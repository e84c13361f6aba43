// The workflows on a real server, with activities that only note that they were called.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ApplicationFailure, Context } from "@temporalio/activity";
import { Client, Connection } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { beforeAll, expect, test } from "vitest";
import { temporalProgram } from "../../toolchain/temporal.ts";
import { startLocalServer } from "../../workers/local-server.ts";

const runs = new Map();
let client: Client;

beforeAll(async () => {
  Runtime.install({ logger: new DefaultLogger("ERROR") });
  const folder = mkdtempSync(join(tmpdir(), "kunar-"));
  const server = await startLocalServer({ program: await temporalProgram(), folder, namespace: "default" });
  const connection = await NativeConnection.connect({ address: server.address });
  const worker = await Worker.create({
    connection,
    taskQueue: "test",
    workflowsPath: fileURLToPath(new URL("../../workflows/index.ts", import.meta.url)),
    maxHeartbeatThrottleInterval: 100,
    activities: {
      async filter(request) {
        const { calls, behave } = runs.get(request.run);
        calls.push(Context.current().info.activityId);
        return (await behave(request)) ?? {};
      },
      endRun: async ({ run, ...ending }) => void Object.assign(runs.get(run), ending),
    },
  });
  const polling = worker.run();
  client = new Client({ connection: await Connection.connect({ address: server.address }) });
  return async () => {
    worker.shutdown();
    await polling;
    await Promise.all([connection.close(), client.connection.close()]);
    await server.stop();
    rmSync(folder, { recursive: true });
  };
});

async function start(graph, behave = () => {}) {
  const run = randomUUID();
  const record = { calls: [], behave };
  runs.set(run, record);
  const steps = Object.entries(graph).map(([name, needs]) => ({ name, label: name, kind: "filter", needs }));
  const handle = await client.workflow.start("experiment", {
    args: [{ run, steps }],
    workflowId: run,
    taskQueue: "test",
  });
  const outcome = async () => {
    await handle.result().catch(() => {});
    return { ...record, temporalStatus: (await handle.describe()).status.name };
  };
  return { handle, outcome, calls: record.calls };
}

test("independent steps run side by side, and a step waits for all that it needs", async () => {
  const { outcome, calls } = await start({ a: [], b: ["a"], c: ["a"], d: ["b", "c"] }, async ({ step }) => {
    while (step === "b" && !calls.includes("c")) await Context.current().sleep(10);
    calls.push(`${step} done`);
  });
  expect(await outcome()).toMatchObject({ status: "completed", temporalStatus: "COMPLETED" });
  expect(calls.slice(0, 2)).toEqual(["a", "a done"]);
  expect(calls.slice(-2)).toEqual(["d", "d done"]);
});

test("a failed branch lets an independent one finish", async () => {
  const { outcome, calls } = await start({ bad: [], blocked: ["bad"], b: [], c: ["b"], mute: [] }, ({ step }) => {
    if (step === "bad") throw ApplicationFailure.nonRetryable("see the log", "input");
    if (step === "mute") throw ApplicationFailure.nonRetryable("the disk is full", "unlogged");
  });
  expect(await outcome()).toMatchObject({
    status: "failed",
    temporalStatus: "FAILED",
    unlogged: [{ step: "mute", message: "mute: the disk is full" }],
  });
  expect(calls.sort()).toEqual(["b", "bad", "c", "mute"]);
});

test("shards fan out, and are joined before the next step", async () => {
  const { outcome, calls } = await start({ a: [], b: ["a"] }, ({ step, shards }) =>
    step === "a" && !shards ? { shards: 3 } : {},
  );
  expect((await outcome()).status).toBe("completed");
  expect(calls.slice(1, 4).sort()).toEqual(["a, shard 1 of 3", "a, shard 2 of 3", "a, shard 3 of 3"]);
  expect(calls.slice(4)).toEqual(["a", "b"]);
});

test("a round of shards waits for the one before, and knows where it starts", async () => {
  const finished = [];
  const { outcome } = await start({ a: [] }, async ({ shards, shard, roundStart = 0 }) => {
    if (!shards) return { shards: 5, roundStarts: [0, 2, 3] };
    if (shard === undefined) return {};
    const before = finished.length;
    if (shard === 0) await new Promise((resolve) => setTimeout(resolve, 100));
    finished.push([shard, roundStart, before >= roundStart]);
  });
  await outcome();
  expect(finished.sort()).toEqual([0, 0, 2, 3, 3].map((roundStart, shard) => [shard, roundStart, true]));
});

test("a failed shard fails its step, unjoined", async () => {
  const { outcome, calls } = await start({ a: [], b: ["a"] }, ({ shards, shard }) => {
    if (shard === 1) throw ApplicationFailure.nonRetryable("see the log", "input");
    return shards ? {} : { shards: 2 };
  });
  expect(await outcome()).toMatchObject({ status: "failed", unlogged: [] });
  expect(calls.filter((call) => !call.includes("shard"))).toEqual(["a"]);
});

test("cancelling waits for the running step to clean up, and starts no other", async () => {
  const { handle, outcome, calls } = await start({ a: [], b: ["a"] }, async () => {
    const context = Context.current();
    const heartbeats = setInterval(() => context.heartbeat(), 50);
    await context.cancelled.finally(async () => {
      await new Promise((resolve) => setTimeout(resolve, 300));
      calls.push("saved");
      clearInterval(heartbeats);
    });
  });
  await expect.poll(() => calls, { timeout: 30_000 }).toEqual(["a"]);
  await handle.cancel();
  expect(await outcome()).toMatchObject({ status: "cancelled", temporalStatus: "CANCELLED", calls: ["a", "saved"] });
});
