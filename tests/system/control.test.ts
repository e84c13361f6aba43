// Ending, pausing and resuming by hand, and jobs that a batch system ends.
import { totalmem } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { emptyNetwork, hasNamespaces } from "../support/namespaces.ts";
import {
  configFile,
  digestsOf,
  experimentFile,
  isGone,
  numberFiles,
  Project,
  signal,
  stepOf,
  until,
} from "../support/project.ts";

const run = "toy-1";
const files = {
  ...numberFiles("numbers", "hi", 200),
  "toy.ts": experimentFile(
    `train("model", corpus("numbers", "hi"), { ...tiny, ...set, validateEvery: 50, patience: 1e9 });`,
    { maxSteps: 1e9, checkpointSeconds: 300 },
  ),
};
const lastUpdate = (project, event) => project.events(run, { event }).at(-1).data.update;

test("three jobs ended by SIGTERM, a pause, a cancel and an ending by hand give the unbroken digests", async () => {
  const project = Project.forThisTest({ ...files, "temporal.config.ts": configFile({ database: "local disk" }) });
  if (hasNamespaces()) {
    const network = await emptyNetwork();
    onTestFinished(() => {
      // The project's last `kunar stop` comes after this.
      project.prefix = [];
      network.end();
    });
    project.prefix = network.prefix;
  }
  let saved: number | undefined;
  async function trainingGoesOn() {
    const pids = await project.nextCheckpoint(run);
    if (saved) expect(lastUpdate(project, "resumed")).toBe(saved);
    return pids;
  }
  function expectNothingLost() {
    const events = project.events(run, { step: "model" });
    expect(events.slice(-2)).toMatchObject([{ event: "checkpoint" }, { type: "attempt-failed" }]);
    saved = lastUpdate(project, "checkpoint");
  }

  for (let job = 0; job < 3; job++) {
    const { child, result } = project.start("run", "toy.ts", "--foreground");
    await trainingGoesOn();
    // As Slurm does: every process of the job. The command may get it twice.
    for (const { pid } of [{ pid: child.pid }, ...project.processes()]) signal(pid, "SIGTERM");
    expect(await result).toMatchObject({ code: 143, stdout: expect.stringContaining("was interrupted") });
    await until(() => project.processes().length === 0);
    expectNothingLost();
  }

  for (const [command, status] of [
    ["pause", "paused"],
    ["cancel", "cancelled"],
  ]) {
    await project.json("resume", "--detach");
    const { compute, server } = await trainingGoesOn();
    if (command === "cancel") process.kill(server, "SIGKILL");
    const halted = await project.json(command);
    expect([halted.status, stepOf(halted, "model").status, isGone(compute)]).toEqual([status, status, true]);
    expectNothingLost();
  }

  const watching = project.json("resume");
  await trainingGoesOn();
  const { update } = await project.json("finish", "toy/model");
  const ended = await watching;
  const unbroken = await Project.forThisTest(files).json("run", "toy.ts", "--set", `maxSteps=${update}`);
  expect(digestsOf(ended)).toEqual(digestsOf(unbroken));
  expect(stepOf(ended, "model").key).toBe(stepOf(unbroken, "model").key);

  // The ending holds in another run of the same training, until it is undone.
  const plan = () => project.json("plan", "toy.ts", "--set", "checkpointSeconds=10");
  expect(stepOf(await plan(), "model").status).toBe("cached");
  await project.json("finish", `${run}/model`, "--undo");
  expect(stepOf(await plan(), "model").reasons).toContain("it has a checkpoint to go on from");
}, 300_000);

test("a failed branch lets another finish, and resume takes up mended files", async () => {
  const project = Project.forThisTest({
    ...numberFiles("good", "hi", 20),
    "bad.hi": "one\ntwo\nthree\n",
    "bad.en": "one\n",
    "toy.ts": experimentFile(
      `for (const name of ["good", "bad"]) filter(read(name, { name, source: "hi", target: "en" }));`,
    ),
  });
  const failed = JSON.parse((await project.kunar("run", "toy.ts", "--json")).stdout);
  expect(failed.steps.map(({ status }) => status)).toEqual(["completed", "completed", "failed", "skipped"]);
  project.write({ ...numberFiles("bad", "hi", 20, 5), ...numberFiles("good", "hi", 30) });
  const { run, steps } = await project.json("resume");
  expect([run, ...steps.map(({ cached }) => cached)]).toEqual(["toy-2", true, true, false, false]);
});

test("independent trainings share the cores", async () => {
  const project = Project.forThisTest({
    ...files,
    "temporal.config.ts": configFile({ cores: 2, threads: totalmem() < 8 * 2 ** 30 ? 1 : undefined }),
    "toy.ts": experimentFile(`
      const data = corpus("numbers", "hi");
      for (const seed of [1, 2]) train("seed" + seed, data, { ...tiny, seed, maxSteps: 1e9, patience: 1e9 });`),
  });
  await project.json("run", "toy.ts", "--detach");
  const attempts = () => ["seed1", "seed2"].flatMap((step) => project.events(run, { step, type: "attempt-started" }));
  await until(() => attempts().length === 2);
  expect(attempts().map(({ threads }) => threads)).toEqual([1, 1]);
});
