// The life of the background worker and server.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { Store } from "../../store/store.ts";
import { temporalProgram } from "../../toolchain/temporal.ts";
import { withClient, workflowIdOf } from "../../workers/client.ts";
import { startLocalServer } from "../../workers/local-server.ts";
import { configFile, experimentFile, isGone, numberFiles, Project, stepOf, until } from "../support/project.ts";
import { testFolder } from "../support/stores.ts";

const files = {
  ...numberFiles("numbers", "hi", 200),
  "endless.ts": experimentFile(`
    train("model", corpus("numbers", "hi"), { ...tiny, maxSteps: 1e9, patience: 1e9, checkpointSeconds: 0.2 });`),
  "short.ts": experimentFile(`filter(read("numbers", { source: "hi", target: "en" }));`),
};

function withDescendants(pid) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).trim().split("\n");
  const pairs = rows.map((row) => row.trim().split(/\s+/).map(Number));
  const family = (root) => [root, ...pairs.filter(([, parent]) => parent === root).flatMap(([child]) => family(child))];
  return family(pid);
}

describe("one endless training", () => {
  const project = new Project(files);
  afterAll(() => project.remove());
  const run = "toy-1";
  const lastUpdate = (event) => project.events(run, { event }).at(-1).data.update;
  let pids: Record<string, number>;

  test("Ctrl-C only detaches, and the same command attaches again", async () => {
    const first = project.start("run", "endless.ts");
    pids = await project.nextCheckpoint(run);
    first.child.kill("SIGINT");
    expect(await first.result).toMatchObject({ code: 130, stdout: expect.stringContaining("toy-1 is running") });
    const attached = await project.json("run", "endless.ts", "--detach");
    expect(stepOf(attached, "model")).toMatchObject({ status: "running", pid: pids.compute });
  });

  test("a compute process that is sent SIGTERM saves a checkpoint, and another goes on from it", async () => {
    process.kill(pids.compute, "SIGTERM");
    await until(() => isGone(pids.compute));
    const saved = lastUpdate("checkpoint");
    pids = await project.nextCheckpoint(run);
    expect(lastUpdate("resumed")).toBe(saved);
    // Not as "stopped", which is tried again without end.
    expect(project.events(run, { type: "attempt-failed" })).toMatchObject([{ cause: "crash" }]);
  });

  test("a command that is watching replaces a dead worker, but not one that was stopped", async () => {
    const watching = project.start("resume");
    await until(() => watching.output.stderr.includes("train model: started"));
    process.kill(pids.worker, "SIGKILL");
    const { worker, server, compute } = await project.nextCheckpoint(run);

    const family = withDescendants(worker);
    expect(family).toEqual(expect.arrayContaining([server, compute]));
    expect(await project.json("stop")).toEqual({ stopped: true, interrupted: [run] });
    expect([worker, server, compute].every(isGone)).toBe(true);
    expect(await watching.result).toMatchObject({ code: 1, stdout: expect.stringContaining("was interrupted") });
    await until(() => family.every(isGone));
  });

  test("in the foreground, SIGTERM saves a checkpoint and leaves nothing, even with Temporal's database gone", async () => {
    rmSync(join(project.home, "local", "temporal"), { recursive: true });
    const saved = lastUpdate("checkpoint");
    const foreground = project.start("resume", "--foreground");
    pids = await project.nextCheckpoint(run);
    expect(lastUpdate("resumed")).toBe(saved);
    foreground.child.kill("SIGTERM");
    expect((await foreground.result).code).toBe(143);
    expect(Object.values(pids).every(isGone)).toBe(true);
    expect(project.events(run).slice(-2)).toMatchObject([{ event: "checkpoint" }, { cause: "stopped" }]);
  });

  test("an interrupted run stays so while another runs", async () => {
    const before = project.events(run);
    expect((await project.json("run", "short.ts")).status).toBe("completed");
    expect(project.events(run)).toEqual(before);
  });

  test("a worker with other settings is replaced, and its run goes on", async () => {
    await project.json("resume", run, "--detach");
    const old = await project.nextCheckpoint(run);
    project.write({ "temporal.config.ts": configFile({ idleSeconds: 1 }), ...numberFiles("numbers", "hi", 50) });
    await project.json("run", "short.ts", "--detach");
    expect(Object.values(old).every(isGone)).toBe(true);
    pids = await project.nextCheckpoint(run);
    expect((await project.json("status", run)).status).toBe("running");
  });

  test("once nothing is left to do, everything exits", async () => {
    await project.json("cancel", run);
    await until(() => Object.values(pids).every(isGone));
    expect((await project.json("runs")).map(({ status }) => status)).toEqual(["completed", "cancelled", "completed"]);
  });
});

test("with an address, only a worker is started, and Temporal's history names the steps", async () => {
  const namespace = "research";
  const server = await startLocalServer({ program: await temporalProgram(), folder: testFolder(), namespace });
  onTestFinished(server.stop);
  const cluster = { address: server.address, namespace };
  const project = Project.forThisTest({
    ...files,
    "temporal.config.ts": configFile({ ...cluster, taskQueue: "ours" }),
  });

  const { worker } = await project.json("run", "short.ts");
  expect(worker).toEqual({ pid: expect.any(Number), address: server.address });
  const { events } = await withClient(cluster, ({ workflow }) =>
    workflow.getHandle(workflowIdOf(new Store(project.home), "toy-1")).fetchHistory(),
  );
  const scheduled = events.flatMap((event) => event.activityTaskScheduledEventAttributes ?? []);
  expect(scheduled.slice(0, 2)).toMatchObject([
    { activityType: { name: "read" }, activityId: "read hi-en", taskQueue: { name: "ours-data" } },
    { activityType: { name: "filter" }, activityId: "filter hi-en" },
  ]);
  expect(JSON.parse(Buffer.from(scheduled[0].input.payloads[0].data))).toEqual({ run: "toy-1", step: "read-hi-en" });

  await Promise.all([project.kunar("stop"), server.stop()]);
  project.write(numberFiles("numbers", "hi", 50));
  const { code, stderr } = await project.kunar("run", "short.ts");
  expect(code).toBe(1);
  expect(stderr).toContain(`No Temporal server answers at ${server.address}`);
});
