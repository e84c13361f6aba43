// Other users of a machine can reach its Temporal server. Here the test plays one, against its own server and store.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { defaultPayloadConverter } from "@temporalio/common";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readPlan } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import { readyWorker } from "../../workers/worker-record.ts";
import { experimentFile, numberFiles, Project, signal, until } from "../support/project.ts";

const secret = "the owner's private words";
const project = new Project({
  ...numberFiles("numbers", "hi", 200),
  "short.ts": experimentFile(`filter(read("numbers", { source: "hi", target: "en" }));`),
  "endless.ts": experimentFile(`
    train("model", corpus("numbers", "hi"), { ...tiny, maxSteps: 1e9, patience: 1e9, checkpointSeconds: 0.01 });`),
  "private/plan.json": secret,
  "private/log.jsonl": "",
});
const store = new Store(project.home);
const [finished, open] = ["toy-1", "toy-2"];
const pathTo = (folder) => relative(store.path("runs"), join(project.folder, folder));
let client: Client;
let compute: number;

beforeAll(async () => {
  await project.json("run", "short.ts");
  await project.json("run", "endless.ts", "--detach");
  ({ compute } = await project.nextCheckpoint(open));
  signal(compute, "SIGSTOP");
  client = new Client({ connection: await Connection.connect({ address: readyWorker(store).address }) });
});

afterAll(async () => {
  await client?.connection.close();
  signal(compute, "SIGCONT");
  await project.remove();
});

let calls = 0;

/** Calls an activity of the owner's worker with any argument, as one who polls for workflow tasks can. */
async function call(name, argument) {
  const [namespace, workflowId] = ["default", `stranger-${calls++}`];
  const handle = await client.workflow.start("anything", { workflowId, taskQueue: workflowId });
  const service = client.workflowService;
  const { taskToken } = await client.withDeadline(Date.now() + 60_000, () =>
    service.pollWorkflowTaskQueue({ namespace, taskQueue: { name: workflowId } }),
  );
  const scheduleActivityTaskCommandAttributes = {
    activityId: "1",
    activityType: { name },
    taskQueue: { name: readyWorker(store).taskQueue + (name === "endRun" ? "" : "-data") },
    input: { payloads: [defaultPayloadConverter.toPayload(argument)] },
    startToCloseTimeout: { seconds: 100 },
  };
  await service.respondWorkflowTaskCompleted({
    namespace,
    taskToken,
    commands: [{ commandType: 1, scheduleActivityTaskCommandAttributes }],
  });
  const ending = await until(async () => {
    const { events } = await handle.fetchHistory();
    return events
      .map((event) => event.activityTaskFailedEventAttributes ?? event.activityTaskCompletedEventAttributes)
      .find(Boolean);
  });
  return ending.failure?.message ?? "done";
}

test("a plan outside the store is never run, so neither is its code", async () => {
  const planted = join(project.folder, "planted");
  const proof = join(planted, "ran");
  mkdirSync(planted);
  const plan = readPlan(store, finished);
  Object.assign(plan.steps[1].options, { custom: "code.js" });
  plan.steps[1].files = [{ name: "code.js", digest: relative(store.path("files"), join(planted, "code.js")) }];
  writeFileSync(join(planted, "plan.json"), JSON.stringify(plan));
  writeFileSync(join(planted, "code.js"), `require("node:fs").writeFileSync(${JSON.stringify(proof)}, "");`);
  const start = project.events(open)[0];
  writeFileSync(join(planted, "log.jsonl"), `${JSON.stringify(start)}\n`);

  expect(await call("filter", { run: pathTo("planted"), step: plan.steps[1].name })).toBe("its run is not under way.");
  expect(existsSync(proof)).toBe(false);
  expect(readdirSync(planted).sort()).toEqual(["code.js", "log.jsonl", "plan.json"]);
});

test("no file is read out, or written to", async () => {
  const run = pathTo("private");
  expect(await call("read", { run, step: "any" })).toBe("its run is not under way.");
  const { id } = project.events(open)[0];
  await call("endRun", { run, start: id, status: "failed", unlogged: [{ step: "any", message: "written" }] });
  expect(project.events(run)).toEqual([]);
});

test("a request can only pick among the work that the owner has under way", async () => {
  const logs = () => [finished, open].map((run) => project.events(run).filter(({ event }) => !event));
  const before = logs();
  const answers = [
    await call("read", { run: finished, step: "read-hi-en" }),
    await call("read", { run: open, step: "../../elsewhere" }),
    await call("train", { run: open, step: "model", shards: 2, shard: "../../elsewhere" }),
    await call("train", { run: open, step: "model", shards: 1 }),
    await call("endRun", { run: open, start: "another", status: "failed", unlogged: [] }),
  ];
  expect(answers).toEqual([
    "its run is not under way.",
    "its run has no such step.",
    "the request is malformed.",
    "its shards are not those in the store. Run: kunar resume",
    "done",
  ]);
  expect(logs()).toEqual(before);
});

test("a run cannot be passed off as complete", async () => {
  await call("endRun", { run: open, start: project.events(open)[0].id, status: "completed", unlogged: [] });
  expect((await project.json("status", open)).status).toBe("interrupted");
});
