// The workflows on a real server, with activities that only note that they were called.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { ApplicationFailure, Context } from "@temporalio/activity";
import { Client, Connection } from "@temporalio/client";
import { historyToJSON } from "@temporalio/common/proto-utils";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { beforeAll, expect, test } from "vitest";
import { workflowBundle } from "../../dist/workers/workflow-bundle.js";
import { temporalProgram } from "../../toolchain/temporal.ts";
import { startLocalServer } from "../../workers/local-server.ts";

const runs = new Map();
let client: Client;

beforeAll(async () => {
  Runtime.install({ logger: new DefaultLogger("ERROR") });
  const folder = mkdtempSync(join(tmpdir(), "kunar-"));
  const server = await startLocalServer({ program: await temporalProgram(), folder, namespace: "default" });
  const connection = await NativeConnection.connect({ address: server.address });
  const workers = await Promise.all([
    Worker.create({
      connection,
      taskQueue: "test",
      workflowBundle: await workflowBundle(),
      activities: { endRun: async ({ run, ...ending }) => void Object.assign(runs.get(run), ending) },
    }),
    Worker.create({
      connection,
      taskQueue: "test-data",
      maxHeartbeatThrottleInterval: 100,
      activities: {
        async filter(request) {
          const { calls, behave } = runs.get(request.run);
          calls.push(Context.current().info.activityId);
          return (await behave(request)) ?? {};
        },
      },
    }),
  ]);
  const polling = Promise.all(workers.map((worker) => worker.run()));
  client = new Client({ connection: await Connection.connect({ address: server.address }) });
  return async () => {
    for (const worker of workers) worker.shutdown();
    await polling;
    await Promise.all([connection.close(), client.connection.close()]);
    await server.stop();
    rmSync(folder, { recursive: true });
  };
});

async function start(graph, behave = () => {}) {
  const run = `run-${runs.size}`;
  const record = { calls: [], behave };
  runs.set(run, record);
  const steps = Object.entries(graph).map(([name, needs]) => ({
    name,
    label: name,
    kind: "filter",
    queue: "data",
    needs,
  }));
  const handle = await client.workflow.start("experiment", {
    args: [{ run, start: "1", silenceMs: 30_000, steps }],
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

test("a round of shards waits for the one before", async () => {
  const finished = [];
  const { outcome } = await start({ a: [] }, async ({ shards, shard }) => {
    if (!shards) return { shards: 5, roundStarts: [0, 2, 3] };
    if (shard === undefined) return {};
    const before = finished.length;
    if (shard === 0) await new Promise((resolve) => setTimeout(resolve, 100));
    finished.push([shard, before >= [0, 0, 2, 3, 3][shard]]);
  });
  await outcome();
  expect(finished.sort()).toEqual([0, 1, 2, 3, 4].map((shard) => [shard, true]));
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

test("a plan of 1,000 steps stays far inside Temporal's limits", async () => {
  const name = (index) => `a-step-with-quite-a-long-name-${index}`;
  const graph = Array.from({ length: 1000 }, (_, index) => [name(index), index < 500 ? [] : [name(index - 500)]]);
  const { handle, outcome, calls } = await start(Object.fromEntries(graph));
  expect((await outcome()).status).toBe("completed");
  expect(new Set(calls).size).toBe(1000);
  const { historyLength, historySize } = await handle.describe();
  // Where Temporal begins to warn: a fifth of what it allows.
  expect(historyLength).toBeLessThan(10_240);
  expect(historySize).toBeLessThan(10 * 2 ** 20);
}, 300_000);

const recording = new URL("../fixtures/histories.json", import.meta.url);

/** One run with shards in rounds, a failed branch and a cancelled one. */
async function recordHistories() {
  const graph = { sharded: [], bad: [], blocked: ["bad"], endless: ["sharded"] };
  const { handle, outcome, calls } = await start(graph, async ({ step, shards }) => {
    if (step === "bad") throw ApplicationFailure.create({ message: "bad", type: "input", nonRetryable: true });
    if (step === "sharded") return shards ? {} : { shards: 3, roundStarts: [2], cores: 1 };
    for (;;)
      await Context.current()
        .sleep(50)
        .then(() => Context.current().heartbeat());
  });
  await expect.poll(() => calls, { timeout: 30_000 }).toContain("endless");
  await handle.cancel();
  await outcome();
  const parent = await handle.fetchHistory();
  const { workflowId } = parent.events.find(
    (event) => event.startChildWorkflowExecutionInitiatedEventAttributes,
  ).startChildWorkflowExecutionInitiatedEventAttributes;
  const histories = {
    [handle.workflowId]: parent,
    [workflowId]: await client.workflow.getHandle(workflowId).fetchHistory(),
  };
  const withoutMachine = (key, value) =>
    ["identity", "stackTrace"].includes(key)
      ? ""
      : typeof value === "string"
        ? value.replace(`@${hostname()}`, "@host")
        : value;
  const entries = Object.entries(histories).map(([workflowId, history]) => ({
    workflowId,
    history: JSON.parse(historyToJSON(history)),
  }));
  writeFileSync(recording, JSON.stringify(entries, withoutMachine));
}

// If this fails, a cluster's open runs would not survive the change. RECORD_HISTORIES=1 records them anew.
test("recorded histories replay", async () => {
  if (process.env.RECORD_HISTORIES) await recordHistories();
  const histories = JSON.parse(readFileSync(recording, "utf8"));
  const errors = [];
  for await (const { error } of Worker.runReplayHistories({ workflowBundle: await workflowBundle() }, histories)) {
    errors.push(error);
  }
  expect(errors).toEqual([undefined, undefined]);
});
